import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { createBackup } from '../backup/create.ts';
import { keepReserve, releaseReserveIfNeeded } from '../backup/reserve.ts';
import { restoreBackup } from '../backup/restore.ts';
import { userOperations } from '../auth/admin-users.ts';
import { rightsOn } from '../realtime/store.ts';
import type { Context } from './context.ts';
import type { Operations } from './protocol.ts';

export function createOperations(context: Context): Operations {
  const { database, sessions, folder } = context;
  return {
    ...userOperations(context),

    rightsOn: async (topic, claims) =>
      rightsOn(database, topic, (await sessions.hasEnded(claims)) ? { role: 'anon' } : claims),

    sql: async (text, parameters) =>
      parameters ? (await database.query(text, parameters)).rows : database.script(text),

    async backUp(scratch = folder.scratch) {
      const name = `${randomUUID()}.tar.gz`;
      const isElsewhere = scratch !== folder.scratch;
      if (isElsewhere) await releaseReserveIfNeeded(folder);
      try {
        await createBackup(context, path.join(scratch, name), scratch);
      } finally {
        if (isElsewhere) await keepReserve(folder);
      }
      return name;
    },

    restore: (name, force) => restoreBackup(context, path.join(folder.scratch, name), force),
  };
}
