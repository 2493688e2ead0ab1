import fs from 'node:fs';
import type { Call } from '../backend/protocol.ts';
import type { DataFolder } from '../data-folder.ts';
import { namingFullDisk } from '../disk-space.ts';
import { OperatorError } from '../errors.ts';
import { reachHolder } from '../folder-lock.ts';
import { log } from '../log.ts';
import { DEFAULT_PORT, readSettings } from '../settings.ts';
import { callServer, holdFolder, obeyCommands } from './control.ts';
import { Supervisor } from './supervisor.ts';

/** Runs a command's work on the server that has the folder, or else on a backend started for it. */
export function withBackend<T>(
  folder: DataFolder,
  work: (call: Call) => Promise<T>,
  { mayBeEmpty = false } = {},
): Promise<T> {
  return namingFullDisk(folder.root, async () => {
    const holder = await reachHolder(folder.root, 'server');
    holder?.destroy();
    return holder ? work(callServer(folder)) : withOwnBackend(folder, work, mayBeEmpty);
  });
}

async function withOwnBackend<T>(
  folder: DataFolder,
  work: (call: Call) => Promise<T>,
  mayBeEmpty: boolean,
): Promise<T> {
  const settings = readSettings({ LOG_LEVEL: 'warn', ...process.env });
  log.level = settings.LOG_LEVEL;
  if (!mayBeEmpty && !fs.existsSync(settings.DATABASE_URL ? folder.secrets : folder.database)) {
    throw new OperatorError(
      `${folder.root} holds no Tallywall database. Give the --data folder, and the DATABASE_URL if any, that the server runs with.`,
    );
  }
  const control = await holdFolder(folder);
  const siteUrl = settings.SITE_URL ?? `http://127.0.0.1:${DEFAULT_PORT}`;
  const supervisor = new Supervisor({ settings, folder, siteUrl, origins: [siteUrl] });
  try {
    await obeyCommands(control, supervisor);
    return await work(supervisor.call);
  } finally {
    await supervisor.stop();
    control.close();
  }
}
