/**
 * Lite sends BEGIN, SET ROLE and COMMIT down PGlite's one session with no lock, so overlapping
 * requests borrow each other's role and roll back each other's writes. This driver gives every
 * transaction of Lite's a transaction of the database's own.
 */
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
} from 'kysely';
import type { Database, Session } from '../database/database.ts';

const ROLLBACK = new Error('Rolled back');

class LockedConnection implements DatabaseConnection {
  readonly #database: Database;
  #open?: { session: Session; commit: () => void; rollBack: (reason: Error) => void };
  #ended: Promise<void> = Promise.resolve();

  constructor(database: Database) {
    this.#database = database;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const { rows, count } = await (this.#open?.session ?? this.#database).query<Row>(
      sql,
      parameters,
    );
    return { rows, numAffectedRows: BigInt(count) };
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery(query);
  }

  begin(): Promise<void> {
    return new Promise((begun, failed) => {
      this.#ended = this.#database.transaction(
        (session) =>
          new Promise<void>((commit, rollBack) => {
            this.#open = { session, commit, rollBack };
            begun();
          }),
      );
      this.#ended.catch(failed);
    });
  }

  async commit(): Promise<void> {
    this.#open?.commit();
    await this.#ended;
  }

  async rollBack(): Promise<void> {
    this.#open?.rollBack(ROLLBACK);
    // Kysely goes on to throw the error that made it roll back.
    await this.#ended.catch(() => {});
  }
}

export function lockedKysely(database: Database): Kysely<unknown> {
  const nothing = (): Promise<void> => Promise.resolve();
  const driver: Driver = {
    init: nothing,
    destroy: nothing,
    releaseConnection: nothing,
    acquireConnection: () => Promise.resolve(new LockedConnection(database)),
    beginTransaction: (connection: LockedConnection) => connection.begin(),
    commitTransaction: (connection: LockedConnection) => connection.commit(),
    rollbackTransaction: (connection: LockedConnection) => connection.rollBack(),
  };
  return new Kysely({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new PostgresAdapter(),
      createIntrospector: (db) => new PostgresIntrospector(db),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
  });
}
