/** A problem that the person running Tallywall can put right. It is printed without a stack. */
export class OperatorError extends Error {
  override name = 'OperatorError';
}

export function codeOf(error: unknown): string | undefined {
  const hasCode = typeof error === 'object' && error !== null && 'code' in error;
  return hasCode && typeof error.code === 'string' ? error.code : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || (codeOf(error) ?? error.name) : String(error);
}

/** An error on its way from one process to another. */
export interface Failure {
  message: string;
  code?: string;
  isForOperator: boolean;
}

export function toFailure(error: unknown): Failure {
  const isForOperator = error instanceof OperatorError;
  return { message: messageOf(error), code: codeOf(error), isForOperator };
}

export function fromFailure({ message, code, isForOperator }: Failure): Error {
  return Object.assign(isForOperator ? new OperatorError(message) : new Error(message), { code });
}
