import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { differences, readCatalogue } from '../../../scripts/sql/catalogue.ts';
import { databaseTypes, TYPES_FILE } from '../../../scripts/sql/database-types.ts';
import { loadSchemas } from '../../../scripts/sql/schemas.ts';
import { applyAll } from '../../../scripts/sql/scratch-database.ts';
import { readMigrations } from '../../../src/server/database/migrations.ts';
import { ROOT } from '../../support/cli.ts';
import { emptyDatabase } from './empty-database.ts';

const database = await emptyDatabase();
const schemas = await loadSchemas(database, path.join(ROOT, 'supabase/schemas'));
await applyAll(database, await readMigrations(path.join(ROOT, 'supabase/migrations')));

test('the migrations define exactly what the schemas do', async () => {
  const migrated = await database.transaction(readCatalogue);
  expect(migrated.get('function public.maintain')?.definition).toContain('enable_seqscan');
  expect(differences(migrated, schemas.catalogue), 'run `npm run migration -- <name>`').toEqual([]);
});

// They are generated on PGlite, whose newer planner proves more columns never null.
test.skipIf(process.env.TEST_DATABASE_URL)('the TypeScript types are up to date', async () => {
  expect(fs.readFileSync(path.join(ROOT, TYPES_FILE), 'utf8'), 'run `npm run migration`').toBe(
    await database.transaction(databaseTypes),
  );
});

test('whatever a function names exists, which PostgreSQL checks only once it gets there', () => {
  const defined = new Set([...schemas.catalogue.keys()].map((key) => key.replace(/^\w+ /, '')));
  const unknown = schemas.statements.flatMap(({ place, code }) =>
    (code.match(/\b(private|public)\.\w+/g) ?? [])
      .filter((name) => !defined.has(name))
      .map((name) => `${place}: ${name}`),
  );
  expect(unknown).toEqual([]);
});
