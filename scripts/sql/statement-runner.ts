import type { Session } from '../../src/server/database/database.ts';
import { messageOf } from '../../src/server/errors.ts';
import { creates, type Statement } from './schema-files.ts';

/** Runs statements inside a transaction, which outlives those that fail. */
export class StatementRunner {
  /** Those that succeeded, in an order that works. */
  readonly done: Statement[] = [];
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Returns PostgreSQL's message if the statement fails. */
  async attempt(statement: Statement): Promise<string | undefined> {
    try {
      await this.#session.script(`savepoint attempt; ${statement.code}\n; release attempt`);
    } catch (error) {
      await this.#session.script('rollback to attempt; release attempt');
      return messageOf(error);
    }
    this.done.push(statement);
    return undefined;
  }

  /** Where PostgreSQL names something missing that one of `supply` creates, that is run first. */
  async run(statement: Statement, supply: Statement[] = []): Promise<void> {
    while (!this.done.includes(statement)) {
      const failure = await this.attempt(statement);
      if (failure === undefined) return;
      const names: string[] = failure.match(/\w+\.\w+/g) ?? [];
      const others = supply.filter((other) => other !== statement && !this.done.includes(other));
      const needed = others.find(
        (other) => creates(other) && names.includes(other.key?.replace(/^\w+ /, '') ?? ''),
      );
      if (!needed) throw new Error(`${statement.place}: ${failure}`);
      await this.run(needed, others);
    }
  }
}
