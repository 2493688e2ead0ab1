import { PGlite } from '@electric-sql/pglite';
import { pgcrypto } from '@electric-sql/pglite/contrib/pgcrypto';
import type { Database, Session } from '../../src/server/database/database.ts';
import {
  applyMigration,
  installPlatform,
  type Migration,
} from '../../src/server/database/migrations.ts';
import { sessionOn } from '../../src/server/database/pglite.ts';

export type ScratchDatabase = Pick<Database, 'transaction' | 'close'>;

/** A database in memory, with what a Supabase project has before its first migration. */
export async function openScratchDatabase(): Promise<ScratchDatabase> {
  const pglite = await PGlite.create({ extensions: { pgcrypto } });
  await installPlatform(sessionOn(pglite));
  return {
    transaction: (work) => pglite.transaction((tx) => work(sessionOn(tx))),
    close: () => pglite.close(),
  };
}

export async function applyAll(database: ScratchDatabase, migrations: Migration[]): Promise<void> {
  for (const migration of migrations) {
    await database.transaction((session) => applyMigration(session, migration));
  }
}

/** Does some work and takes it back. */
export function rehearse<T>(
  database: ScratchDatabase,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  return database.transaction(async (session) => {
    await session.script('savepoint rehearsal');
    const result = await work(session);
    await session.script('rollback to rehearsal');
    return result;
  });
}
