import type { QueryProblem } from '../model/result.ts';

/** Thrown while a query is built, and handed to its caller as a `QueryProblem`. */
export class QueryError extends Error {
  readonly problem: QueryProblem;

  constructor(cause: QueryProblem['cause'], column: string, message: string) {
    super(message);
    this.problem = { kind: 'problem', cause, column, message };
  }
}
