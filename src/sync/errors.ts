/** The backend understood and said no; asking again will not help. Fit to show to a person. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** No answer for now: the network, a restart, a token to renew. The write may yet have happened. */
export class Unavailable extends Error {
  override readonly name = 'Unavailable';
}

export function isGone(error: unknown): boolean {
  return error instanceof Refusal && error.status === 404;
}
