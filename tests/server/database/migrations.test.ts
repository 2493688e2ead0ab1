import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { FIXTURE_MIGRATIONS } from '../../support/server.ts';
import { laterMigrations, ownServer } from '../helpers.ts';

function modificationTimes(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.map((name) => [name, fs.statSync(path.join(folder, name)).mtimeMs]);
}

test('an upgrade is backed up first, applies whole or not at all, and cannot be opened by the old release', async () => {
  const server = await ownServer({ env: { BACKUPS_KEPT: '2' } });
  const ada = await server.signUp();
  await ada.rpc('add_note', { body: 'kept' });

  const addView =
    'create view public.later as select 1 as n; grant select on public.later to authenticated;';
  await expect(
    server.restart({ TALLYWALL_MIGRATIONS: laterMigrations(`${addView} select 1 / 0;`) }),
  ).rejects.toThrow(/002_later failed and was rolled back: division by zero/);
  expect(fs.readdirSync(path.join(server.dataDir, 'backups'))).toEqual([
    expect.stringMatching(/^before-migration-/),
  ]);

  await server.restart({ TALLYWALL_MIGRATIONS: laterMigrations(addView) });
  expect((await ada.from('later').select()).data).toEqual([{ n: 1 }]);
  expect((await ada.from('notes').select('body')).data).toEqual([{ body: 'kept' }]);

  await server.kill('SIGTERM');
  const data = path.join(server.dataDir, server.env.DATABASE_URL ? 'backups' : 'database');
  const before = modificationTimes(data);
  await expect(server.restart({ TALLYWALL_MIGRATIONS: FIXTURE_MIGRATIONS })).rejects.toThrow(
    /newer release/,
  );
  expect(modificationTimes(data)).toEqual(before);
}, 120_000);
