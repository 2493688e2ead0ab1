import fs from 'node:fs/promises';
import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../../src/server/errors.ts';
import type { Difference } from './catalogue.ts';
import { databaseTypes, TYPES_FILE } from './database-types.ts';
import { type Outcome, writeNextMigration } from './next-migration.ts';
import { openScratchDatabase } from './scratch-database.ts';

function checkedName(name: string): string {
  if (/^[a-z][a-z0-9_]*$/.test(name)) return name;
  throw new InvalidArgumentError('Use small letters, digits and underscores.');
}

function describe({ key, migrated, wanted }: Difference): string {
  if (`${migrated}${wanted}`.includes('\n')) return `  ${key}`;
  const side = (definition?: string): string => definition ?? '(none)';
  return `  ${key}\n    migrations: ${side(migrated)}\n    schemas:    ${side(wanted)}`;
}

function problems({ file, remaining, failure }: Outcome): string[] {
  if (remaining.length === 0) return failure ? [failure] : [];
  return [
    'The migrations differ from the schemas:',
    ...remaining.map(describe),
    file
      ? 'Write these changes in the part of the migration marked "By hand", and run this again.'
      : 'To write a migration: npm run migration -- <name>',
    ...(failure ? [`It got as far as this, which may follow from the above:\n  ${failure}`] : []),
  ];
}

/** Returns the exit code. */
export async function runCommand(root: string, argv: string[]): Promise<number> {
  const command = new Command('npm run migration --')
    .description(`Writes the next migration from supabase/schemas/, and refreshes ${TYPES_FILE}.`)
    .argument('[name]', 'without one, it only compares and refreshes the types', checkedName)
    .option('--by-hand', 'write a migration with no generated part')
    .parse(argv, { from: 'user' });
  const [name] = command.args;
  const onlyByHand = command.opts<{ byHand?: boolean }>().byHand;

  const database = await openScratchDatabase();
  try {
    const folder = path.join(root, 'supabase');
    const outcome = await writeNextMigration(database, { folder, name, onlyByHand });
    const lines = problems(outcome);
    if (outcome.file) {
      console.log(`${lines.length > 0 ? 'Began' : 'Wrote'} ${path.relative(root, outcome.file)}`);
    }
    if (lines.length > 0) throw new Error(lines.join('\n'));
    if (!outcome.file) console.log('The migrations match the schemas.');
    await fs.writeFile(path.join(root, TYPES_FILE), await database.transaction(databaseTypes));
    return 0;
  } catch (error) {
    console.error(messageOf(error));
    return 1;
  } finally {
    await database.close();
  }
}
