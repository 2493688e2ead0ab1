import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { Command } from 'commander';
import { dataFolder } from '../server/data-folder.ts';
import { OperatorError } from '../server/errors.ts';
import type { Call } from '../server/backend/protocol.ts';
import { withBackend } from '../server/supervisor/with-backend.ts';
import { dataOption } from './options.ts';

async function run(file: string, { data, force }: { data: string; force?: true }): Promise<void> {
  const stats = await fs.stat(file).catch(() => undefined);
  if (!stats?.isFile()) throw new OperatorError(`There is no file ${file}.`);
  const folder = dataFolder(data);

  async function restore(call: Call): Promise<void> {
    // The server may not be allowed to read where this command is, so the archive is handed in.
    const name = `${randomUUID()}.tar.gz`;
    const copy = path.join(folder.scratch, name);
    try {
      await fs.copyFile(file, copy);
      await fs.chmod(copy, 0o644);
      const { createdAt, previous } = await call('restore', name, force === true);
      console.log(`Restored the backup of ${createdAt}.`);
      if (previous) console.log(`What it replaced is kept in ${previous}.`);
    } finally {
      await fs.rm(copy, { force: true });
    }
  }
  await withBackend(folder, restore, { mayBeEmpty: true });
}

export const restoreCommand = new Command('restore')
  .description('bring back a backup, into PGlite or the PostgreSQL of DATABASE_URL')
  .argument('<file>', 'an archive made by backup')
  .option('--force', 'replace existing data, after backing that up')
  .addOption(dataOption())
  .action(run);
