import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startServer, type TestServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

async function afterUse(work: (server: TestServer) => Promise<unknown>) {
  const used = await startServer();
  await work(used);
  await used.stop();
  const next = await startServer();
  onTestFinished(() => next.stop());
  return { next, isSame: next.key === used.key };
}

test('a server is used again without the last test’s accounts, rows, files or settings', async () => {
  const { next, isSame } = await afterUse(async (server) => {
    const { owner, workspace, createDataset } = await foundTeam(server);
    await createDataset('Orders', { Amount: 'number' }, { rows: [[1]] });
    const file = await call(owner, 'begin_upload', { workspace, name: 'a', size: 1, type: '' });
    await owner.storage.from('files').upload(file.storage_key, 'a', { contentType: 'image/png' });
    await server.sql('update storage.buckets set file_size_limit = 10');
    await server.client().auth.resetPasswordForEmail(owner.email);
    await expect.poll(server.output).toContain('Mail to');
  });

  expect(isSame).toBe(true);
  expect(next.output()).toBe('');
  expect(await next.sql('select from private.record_versions')).toEqual([]);
  expect(await next.sql('select from storage.buckets where file_size_limit > 10')).toHaveLength(1);
  expect(fs.readdirSync(path.join(next.dataDir, 'objects'))).toEqual([]);
  const { owner } = await foundTeam(next);
  expect((await owner.from('datasets').select()).data).toEqual([]);
});

test.each([
  ['its schema', (server) => server.sql('grant select on private.settings to anon')],
  ['its process', (server) => server.kill()],
])('a server is not used again once a test has changed %s', async (_, change) => {
  expect((await afterUse(change)).isSame).toBe(false);
});
