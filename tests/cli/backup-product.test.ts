import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ownFolder } from '../server/helpers.ts';
import { startServer } from '../support/server.ts';
import { foundTeam, importRows, storedRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());

test("the product's own schema survives a backup and a restore, and takes writes afterwards", async () => {
  const team = await foundTeam(server);
  const editor = await team.invite('Grace');
  const rows = Array.from({ length: 6000 }, (_, n) => [`order ${n}`, n / 4]);
  const columns = { Order: 'text', Amount: 'number' };
  const dataset = await team.createDataset('Orders', columns, { key: ['Order'], rows });
  const before = await storedRows(server, dataset);
  const archive = path.join(ownFolder(), 'backup.tar.gz');
  await server.cli(['backup', archive]);

  await importRows(editor, dataset, 'replace', [['later', 1]]);
  expect(await server.cli(['restore', archive, '--force'])).toMatchObject({ code: 0, stderr: '' });
  expect(await storedRows(server, dataset)).toEqual(before);

  await importRows(editor, dataset, 'merge', [
    ['order 1', 9],
    ['new', 1],
  ]);
  expect((await editor.from('datasets').select('row_count')).data).toEqual([{ row_count: 6001 }]);
  expect((await server.client().rpc('maintain')).status).toBe(401);
}, 120_000);
