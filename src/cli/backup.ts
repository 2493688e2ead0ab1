import fs from 'node:fs/promises';
import path from 'node:path';
import { Command } from 'commander';
import type { Call } from '../server/backend/protocol.ts';
import { dataFolder } from '../server/data-folder.ts';
import { fullDiskError, isOutOfRoom } from '../server/disk-space.ts';
import { writeAtomically } from '../server/durable-files.ts';
import { messageOf, OperatorError } from '../server/errors.ts';
import { withBackend } from '../server/supervisor/with-backend.ts';
import { dataOption } from './options.ts';

function cannotWrite(file: string, error: unknown): OperatorError {
  return new OperatorError(`Cannot write ${file}: ${messageOf(error).split(',')[0]}`);
}

/** The server may not be allowed to write where this command is, so the archive is fetched. */
async function fetchArchive(archive: string, file: string): Promise<void> {
  try {
    await writeAtomically(path.resolve(file), (draft) => fs.copyFile(archive, draft));
  } catch (error) {
    throw cannotWrite(file, error);
  } finally {
    await fs.rm(archive);
  }
}

/** For a data folder with no room to make the archive in, when a backup matters most. */
async function backUpInPlace(call: Call, file: string): Promise<void> {
  const scratch = await fs.mkdtemp(`${path.resolve(file)}.part-`);
  try {
    await fs.rename(path.join(scratch, await call('backUp', scratch)), file);
  } finally {
    await fs.rm(scratch, { recursive: true, force: true });
  }
}

async function run(file: string, { data }: { data: string }): Promise<void> {
  const folder = dataFolder(data);
  await withBackend(folder, async (call) => {
    try {
      await fetchArchive(path.join(folder.scratch, await call('backUp')), file);
    } catch (error) {
      if (!isOutOfRoom(error)) throw error;
      await backUpInPlace(call, file).catch((cause: unknown) => {
        const { message } = cannotWrite(file, cause);
        throw new OperatorError(`${fullDiskError(folder.root).message}\n${message}`);
      });
    }
  });
  console.log(`Backed up to ${file}. It holds the secrets and all data: keep it private.`);
}

export const backupCommand = new Command('backup')
  .description('write the database, uploads and secrets to one archive, also while serving')
  .argument('<file>', 'the archive to write, such as tallywall.tar.gz')
  .addOption(dataOption())
  .action(run);
