import postgres from 'postgres';
import { afterAll } from 'vitest';
import {
  openScratchDatabase,
  type ScratchDatabase,
} from '../../../scripts/sql/scratch-database.ts';
import { installPlatform } from '../../../src/server/database/migrations.ts';
import { sessionOn } from '../../../src/server/database/postgres.ts';
import { createDatabase } from '../../support/databases.ts';

async function openOnPostgres(adminUrl: string): Promise<ScratchDatabase> {
  const { url, drop } = await createDatabase(adminUrl);
  const connection = postgres(url, { max: 1, onnotice: () => {} });
  const session = sessionOn(connection);
  await installPlatform(session);
  return {
    // The driver's own transactions end at any error, even one undone by a savepoint.
    async transaction(work) {
      await session.script('begin');
      try {
        const result = await work(session);
        await session.script('commit');
        return result;
      } catch (error) {
        await session.script('rollback');
        throw error;
      }
    },
    close: () => connection.end().then(drop),
  };
}

/** A database with no migrations, for one test file: on PostgreSQL if the tests are run there. */
export async function emptyDatabase() {
  const adminUrl = process.env.TEST_DATABASE_URL;
  const database = await (adminUrl ? openOnPostgres(adminUrl) : openScratchDatabase());
  afterAll(() => database.close());
  return database;
}
