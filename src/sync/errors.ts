/** The backend understood and said no; asking again will not help. Fit to show to a person. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The database has no such function, or none with these arguments: it lacks a migration. */
export class UnknownFunction extends Refusal {}

/** No answer for now: the network, a restart, a token to renew. The write may yet have happened. */
export class Unavailable extends Error {
  override readonly name = 'Unavailable';
  /** Of the HTTP answer, if there was one. */
  readonly status: number | undefined;

  constructor(message: string, { status, cause }: { status?: number; cause?: unknown } = {}) {
    super(message, { cause });
    this.status = status;
  }
}

/** Whether the server turned a request down for its login, which renewing that may mend. */
export function isLoginRefused(error: unknown): boolean {
  const isAnswer = error instanceof Refusal || error instanceof Unavailable;
  return isAnswer && (error.status === 401 || error.status === 403);
}

export function isGone(error: unknown): boolean {
  return error instanceof Refusal && error.status === 404;
}
