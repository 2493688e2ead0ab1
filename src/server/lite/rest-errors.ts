/** Lite answers 500 to most SQL errors, a plain RAISE among them. These are PostgREST's answers. */
import type { Connection } from '@supabase/lite';
import { z } from 'zod';
import { DISK_FULL } from '../../model/limits.ts';
import { isOutOfRoom } from '../disk-space.ts';
import { codeOf, messageOf } from '../errors.ts';
import { log } from '../log.ts';

export interface RestError {
  code: string;
  message: string;
  details: string | null;
  hint: string | null;
}

export interface RestFailure {
  status: number;
  error: RestError;
}

/** By SQLSTATE or its class, most specific first. Any other is the request's fault. */
const STATUSES: [RegExp, number][] = [
  [/^(23503|23505)/, 409],
  [/^25006/, 405],
  [/^(42883|42P01)/, 404],
  [/^(42501|0L|0P|28)/, 403],
  [/^P0001/, 400],
  [/^(08|53|57P)/, 503],
  [/^(09|25|2D|38|39|3B|40|42P17|54|55|57|58|F0|HV|P0|XX)/, 500],
];

const sqlErrorSchema = z.object({
  severity: z.string(),
  code: z.string(),
  message: z.string(),
  detail: z.string().nullish(),
  hint: z.string().nullish(),
});

export function failure(status: number, code: string, message: string, hint?: string): RestFailure {
  return { status, error: { code, message, details: null, hint: hint ?? null } };
}

export function failureResponse({ status, error }: RestFailure): Response {
  return Response.json(error, { status });
}

function statusOf(code: string): number {
  if (/^PT[45]\d\d$/.test(code)) return Number(code.slice(2));
  return STATUSES.find(([pattern]) => pattern.test(code))?.[1] ?? 400;
}

export function databaseFailure(cause: unknown, role?: string): RestFailure {
  const { data: sqlError } = sqlErrorSchema.safeParse(cause);
  if (!sqlError) {
    log.error({ err: cause }, 'The database did not answer');
    return failure(
      503,
      'PGRST001',
      `The database is unavailable (${codeOf(cause) ?? messageOf(cause)})`,
    );
  }
  const { code, message, detail, hint } = sqlError;
  const status = code === '42501' && role === 'anon' ? 401 : statusOf(code);
  if (status >= 500) log.error({ err: cause }, 'A query failed');
  if (isOutOfRoom(cause)) return failure(status, code, DISK_FULL);
  return { status, error: { code, message, details: detail ?? null, hint: hint ?? null } };
}

/** Hands Lite the errors that it would get wrong in the form of a RAISE that names its own answer. */
export function mendRestErrors(connection: Connection): void {
  connection.normalizeDbError = (cause) => {
    const code = codeOf(cause);
    const isKnownToLite = code === undefined || /^(42|22|21|2350[235]|PT)/.test(code);
    if (isKnownToLite) return cause;
    const { status, error } = databaseFailure(cause);
    const detail = JSON.stringify({ status, headers: {} });
    return { code: 'PGRST', message: JSON.stringify(error), detail };
  };
}
