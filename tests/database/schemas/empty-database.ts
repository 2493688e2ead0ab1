import { afterAll } from 'vitest';
import { openScratchDatabase } from '../../../scripts/sql/scratch-database.ts';
import { installPlatform } from '../../../src/server/database/migrations.ts';
import { openPostgres } from '../../../src/server/database/postgres.ts';
import { createDatabase } from '../../support/databases.ts';

/** A database with no migrations, for one test file: on PostgreSQL if the tests are run there. */
export async function emptyDatabase() {
  const adminUrl = process.env.TEST_DATABASE_URL;
  const created = adminUrl ? await createDatabase(adminUrl) : undefined;
  const database = await (created ? openPostgres(created.url, 60) : openScratchDatabase());
  afterAll(async () => {
    await database.close();
    await created?.drop();
  });
  if (created) await database.transaction(installPlatform);
  return database;
}
