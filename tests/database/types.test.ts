import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { databaseTypes, TYPES_FILE } from '../../scripts/sql/database-types.ts';
import { applyAll, openScratchDatabase } from '../../scripts/sql/scratch-database.ts';
import { readMigrations } from '../../src/server/database/migrations.ts';

test('the TypeScript types are those of the database', async () => {
  const database = await openScratchDatabase();
  onTestFinished(() => database.close());
  await applyAll(database, await readMigrations('supabase/migrations'));
  expect(fs.readFileSync(TYPES_FILE, 'utf8'), 'run `npm run migration`').toBe(
    await database.transaction(databaseTypes),
  );
});
