import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  eventually,
  fileServer,
  join,
  laterMigrations,
  ownFolder,
  ownServer,
} from '../server/helpers.ts';
import { scratchFolder } from '../support/cli.ts';

const server = await fileServer();
const ada = await server.signUp(undefined, { name: 'Ada' });
const key = `${ada.user.id}/file`;
await ada.storage.from('files').upload(key, 'original');
await ada.rpc('add_notes', { amount: 3000 });
await server.sql(
  `insert into private.notes (author, body, extra, tags)
   values ($1, $2, 'null', '{a,NULL,"b,c"}'), ($1, '', '{"n": 12345678901234567890.5}', '{}')`,
  [ada.user.id, 'a "quote", (bracket) \\ and\na line\u2028 🙂'],
);

const notesOf = (backend) =>
  backend.sql('select note::text from private.notes as note order by id');
const notes = await notesOf(server);
const folder = scratchFolder();
afterAll(() => fs.rmSync(folder, { recursive: true }));
const archive = path.join(folder, 'backup.tar.gz');
const made = await server.cli(['backup', archive]);

test('a backup is made while serving, for its owner’s eyes only', async () => {
  expect(made).toMatchObject({ code: 0, stderr: '' });
  expect(fs.statSync(archive).mode & 0o077).toBe(0);
  expect((await server.cli(['backup', path.join(folder, 'absent/backup')])).stderr).toContain(
    'Cannot write',
  );
});

test('restore overwrites nothing unless forced, and nothing with a damaged archive', async () => {
  expect((await server.cli(['restore', archive])).stderr).toContain('--force');
  const bytes = fs.readFileSync(archive);
  const flipped = Buffer.from(bytes).fill(7, 5000, 5004);
  for (const content of [bytes.subarray(0, -20), flipped, 'plain text']) {
    const damaged = path.join(ownFolder(), 'damaged');
    fs.writeFileSync(damaged, content);
    expect((await server.cli(['restore', damaged, '--force'])).stderr).toContain('damaged');
  }
  expect(await notesOf(server)).toEqual(notes);
});

test('a restore while serving brings everything back, and open pages stay signed in and rejoin', async () => {
  const { states } = await join(ada, 'open-page');
  await server.sql('delete from private.notes where id > 10');
  await ada.storage.from('files').upload(key, 'changed', { upsert: true });
  await ada.storage.from('files').upload(`${key}-later`, 'later');
  await ada.auth.refreshSession();

  const { code, stdout } = await server.cli(['restore', archive, '--force']);
  expect(code).toBe(0);
  expect(fs.existsSync(/kept in (.*)\.\n/.exec(stdout)![1])).toBe(true);
  expect(await notesOf(server)).toEqual(notes);
  expect(await server.sql('select name from private.calls')).toEqual([
    { name: 'greet Ada' },
    { name: 'after_restore' },
  ]);
  expect(await (await ada.storage.from('files').download(key)).data!.text()).toBe('original');
  expect(fs.readdirSync(path.join(server.dataDir, 'objects'))).toHaveLength(1);
  expect((await ada.auth.refreshSession()).error).toBeNull();
  expect((await ada.rpc('add_note', { body: 'next' })).data).toBe(3003);
  await eventually(() => expect(states.slice(1).at(-1)).toBe('SUBSCRIBED'));
}, 120_000);

test('a later release restores it while stopped and migrates it, but not the other way round', async () => {
  const later = await ownServer();
  await later.kill();
  later.env.TALLYWALL_MIGRATIONS = laterMigrations(
    `update private.notes set body = 'migrated' where id = 1`,
  );
  expect(await later.cli(['restore', archive])).toMatchObject({ code: 0 });
  await later.restart();
  const restored = await (await later.reconnect()).signIn(ada.email);
  expect((await restored.from('notes').select('body').eq('id', 1)).data).toEqual([
    { body: 'migrated' },
  ]);

  const newer = path.join(ownFolder(), 'newer.tar.gz');
  await later.cli(['backup', newer]);
  expect((await server.cli(['restore', newer, '--force'])).stderr).toContain('newer release');
}, 120_000);

test('the server makes a backup each day and keeps the newest', async () => {
  const backups = path.join(server.dataDir, 'backups');
  const daily = () =>
    fs
      .readdirSync(backups)
      .filter((name) => /^daily.*gz$/.test(name))
      .sort();
  for (const day of ['2020-01-01', '2020-01-02']) {
    const old = path.join(backups, `daily-${day}.tar.gz`);
    fs.writeFileSync(old, '');
    fs.utimesSync(old, new Date(day), new Date(day));
  }
  await server.restart({ BACKUPS_KEPT: '2', MAINTAIN_SECONDS: '1' });
  await expect
    .poll(daily)
    .toEqual(['daily-2020-01-02.tar.gz', expect.stringMatching(/^daily-20(?!20)/)]);
});
