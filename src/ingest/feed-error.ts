import { FormatError, type FaultCode } from '../formats/errors.ts';
import { writtenName } from '../formats/written-options.ts';

const PUSH_ADVICE = 'Send larger files with `tallywall push`.';

const ERROR_NAMES: Record<number, string> = {
  400: 'malformed',
  401: 'bad_key',
  403: 'wrong_part',
  404: 'not_found',
  405: 'method_not_allowed',
  409: 'conflict',
  413: 'too_large',
  422: 'does_not_fit',
  429: 'rate_limited',
};

const FORMAT_STATUSES: Partial<Record<FaultCode, number>> = {
  'too-large': 413,
  'too-deep': 413,
  misfit: 422,
  ambiguous: 422,
  'new-column': 422,
  'bad-key': 422,
};

export interface Place {
  row?: number;
  line?: number;
  column?: string;
}

/** Why a request was turned down. Nothing of it was stored. */
export class FeedError extends Error {
  readonly status: number;
  readonly place: Place;

  constructor(status: number, message: string, place: Place = {}) {
    super(message);
    this.status = status;
    this.place = place;
  }

  toResponse(): Response {
    const { status, message, place } = this;
    const headers = new Headers();
    if (status === 429 || status === 503) headers.set('Retry-After', '1');
    if (status === 401) headers.set('WWW-Authenticate', 'Bearer');
    if (status === 405) headers.set('Allow', 'POST');
    const error = ERROR_NAMES[status] ?? 'unavailable';
    return Response.json({ error, message, ...place }, { status, headers });
  }
}

export function tooLarge(problem: string): FeedError {
  return new FeedError(413, `${problem} ${PUSH_ADVICE}`);
}

/** A reading option as a query parameter: `dateOrder` is `date_order`. */
export function parameterName(option: string): string {
  return option.replace(/[A-Z]/g, '_$&').toLowerCase();
}

export function asFeedError(error: unknown): FeedError {
  if (error instanceof FeedError) return error;
  if (!(error instanceof FormatError)) {
    console.error(error);
    return new FeedError(503, 'The database is not answering. Send the request again.');
  }
  const { code, option, row, line, column } = error.fault;
  const parameter =
    code === 'new-column' ? 'new_columns=true' : option && parameterName(writtenName(option));
  const hint = parameter ? ` (?${parameter})` : '';
  return new FeedError(FORMAT_STATUSES[code] ?? 400, error.message + hint, { row, line, column });
}
