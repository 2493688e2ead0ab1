/** Auth's answer to a request that it turns down, in the form that supabase-js reads. */
export class Refusal extends Error {
  override name = 'Refusal';
  readonly status: number;
  readonly code: string;
  readonly #details: object;

  constructor(status: number, code: string, message: string, details: object = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.#details = details;
  }

  toResponse(): Response {
    const { status, code, message } = this;
    const body = { code: status, error_code: code, msg: message, ...this.#details };
    return Response.json(body, { status });
  }
}

export function invalid(message: string): Refusal {
  return new Refusal(400, 'validation_failed', message);
}
