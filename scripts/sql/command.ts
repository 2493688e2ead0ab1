import fs from 'node:fs/promises';
import path from 'node:path';
import { readMigrations } from '../../src/server/database/migrations.ts';
import { databaseTypes, TYPES_FILE } from './database-types.ts';
import { applyAll, openScratchDatabase } from './scratch-database.ts';

export async function runCommand(root: string): Promise<number> {
  const database = await openScratchDatabase();
  await applyAll(database, await readMigrations(path.join(root, 'supabase/migrations')));
  await fs.writeFile(path.join(root, TYPES_FILE), await database.transaction(databaseTypes));
  await database.close();
  return 0;
}
