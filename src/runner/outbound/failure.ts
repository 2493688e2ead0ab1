/** Why something outside did not work, in words that are fit for members and hold no secret. */
export class OutsideFailure extends Error {}

const CAUSES: [code: RegExp, predicate: string][] = [
  [/^(ENOTFOUND|EAI_)/, 'is not a known host name.'],
  [/^ECONNREFUSED/, 'refused the connection.'],
  [/^E(HOST|NET)UNREACH/, 'cannot be reached.'],
  [/TIME_?D?OUT/i, 'did not answer in time.'],
  [/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/, 'has a certificate that cannot be trusted.'],
  [/SSL|TLS/, 'does not speak TLS properly.'],
  [/^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_CONTENT)|Z_BUF|CONNECTION_)/, 'broke off its answer.'],
];

/** Never passes on an error's own message, which may quote an address or a header. */
export function asFailure(error: unknown, host: string): OutsideFailure {
  if (error instanceof OutsideFailure) return error;
  const { code, name, cause } = error as { code?: unknown; name?: string; cause?: unknown };
  if (cause) return asFailure(cause, host);
  const known = CAUSES.find(([pattern]) => pattern.test(`${String(code)} ${name}`));
  return new OutsideFailure(
    `${host} ${known?.[1] ?? 'could not be asked, or gave no proper answer.'}`,
  );
}
