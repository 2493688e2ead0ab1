import fs from 'node:fs/promises';
import path from 'node:path';
import { Command } from 'commander';
import { dataFolder } from '../server/data-folder.ts';
import { writeAtomically } from '../server/durable-files.ts';
import { messageOf, OperatorError } from '../server/errors.ts';
import { withBackend } from '../server/supervisor/with-backend.ts';
import { dataOption } from './options.ts';

async function run(file: string, { data }: { data: string }): Promise<void> {
  const folder = dataFolder(data);
  await withBackend(folder, async (call) => {
    // The server may not be allowed to write where this command is, so the archive is fetched.
    const archive = path.join(folder.scratch, await call('backUp'));
    try {
      await writeAtomically(path.resolve(file), (draft) => fs.copyFile(archive, draft));
    } catch (error) {
      throw new OperatorError(`Cannot write ${file}: ${messageOf(error).split(',')[0]}`);
    } finally {
      await fs.rm(archive);
    }
  });
  console.log(`Backed up to ${file}. It holds the secrets and all data: keep it private.`);
}

export const backupCommand = new Command('backup')
  .description('write the database, uploads and secrets to one archive, also while serving')
  .argument('<file>', 'the archive to write, such as tallywall.tar.gz')
  .addOption(dataOption())
  .action(run);
