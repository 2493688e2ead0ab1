import { expect, test } from 'vitest';
import { restoreSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { founded, rowOf } from '../support/background.ts';
import { call, importRows, maintain, storedRows } from '../support/team.ts';

async function stocked(key = ['Item']) {
  const { server, team } = await founded();
  const ben = await team.invite('Ben');
  const dataset = await team.createDataset('Stock', { Item: 'text', Count: 'number' }, { key });
  const load = (mode, rows, source) => importRows(team.owner, dataset, mode, rows, { source });
  await load(
    'append',
    [
      ['pens', 1],
      ['ink', 5],
    ],
    'first.csv',
  );
  const idOf = async (item) =>
    (await storedRows(server, dataset)).find(([, { c1 }]) => c1 === item)[0];
  const edit = (...rows) => call(ben, 'edit_records', { dataset, rows });
  const changes = async (item = 'pens') =>
    (await call(ben, 'read_row_changes', { dataset, id: await idOf(item) })).map((it) =>
      [it.kind, it.import ?? it.by ?? it.count, it.cells && JSON.stringify(it.cells)]
        .filter(Boolean)
        .join(' '),
    );
  return { server, team, dataset, load, edit, changes };
}

test('a row tells of each edit, feed, import and restore that changed it, from what to what', async () => {
  const { server, team, dataset, load, edit, changes } = await stocked();
  await edit({ id: 1, c2: 2 });
  await load('merge', [['ink', 6]], 'other rows.csv');
  await edit({ id: 1, c2: null });
  await load(
    'mirror',
    [
      ['pens', 4],
      ['ink', 6],
    ],
    'week 2.csv',
  );
  const key = await call(team.owner, 'create_feed_key', { dataset, label: 'Till' });
  await call(server.client(), 'write_feed', {
    key,
    mode: 'merge',
    rows: '[{"c1": "pens", "c2": 5}]',
  });
  await edit({ id: 1, c2: 5 }, { c1: 'tape' });
  const all = [
    'changed The feed “Till” {"c2":[4,5]}',
    'changed week 2.csv {"c2":[null,4]}',
    'changed Ben {"c2":[2,null]}',
    'changed Ben {"c2":[1,2]}',
    'added first.csv',
  ];
  expect(await changes()).toEqual(all);
  expect(await changes('ink')).toEqual(['changed other rows.csv {"c2":[5,6]}', 'added first.csv']);
  expect(await changes('tape')).toEqual(['added Ben']);

  const { id } = await rowOf(team.owner, 'imports', { source: 'week 2.csv' });
  await runImport(restoreSteps(supabaseTransport(team.owner), dataset, id), {});
  expect(await changes()).toEqual([
    expect.stringMatching(/^changed .* {"c2":\[5,null\]}$/),
    ...all,
  ]);
});

test('a replace is followed by the key, and with none says only who wrote the row', async () => {
  const [keyed, keyless] = [await stocked(), await stocked([])];
  for (const { load } of [keyed, keyless])
    await load(
      'replace',
      [
        ['pens', 3],
        ['ink', 5],
        ['tape', 1],
      ],
      'next.csv',
    );
  expect(await keyed.changes()).toEqual(['changed next.csv {"c2":[1,3]}', 'added first.csv']);
  expect(await keyed.changes('ink')).toEqual(['added first.csv']);
  expect(await keyed.changes('tape')).toEqual(['added next.csv']);
  expect(await keyless.changes()).toEqual(['written next.csv']);
});

test('it is bounded, and blames nobody for what it has forgotten', async () => {
  const { server, load, edit, changes } = await stocked();
  for (let count = 2; count <= 14; count++) await edit({ id: 1, c2: count });
  const kept = await changes();
  expect(kept).toHaveLength(11);
  expect(kept.slice(-4)).toEqual([
    'changed Ben {"c2":[6,7]}',
    'changed 4 {"c2":[2,6]}',
    'changed Ben {"c2":[1,2]}',
    'added first.csv',
  ]);

  for (let week = 1; week <= 9; week++) await load('merge', [['ink', week]], `${week}.csv`);
  await maintain(server);
  expect((await changes('ink')).slice(-2)).toEqual(['changed 4.csv {"c2":[3,4]}', 'written 3.csv']);
  expect(
    await server.sql(
      'select record_id::integer from private.record_versions where trail is not null',
    ),
  ).toEqual([{ record_id: 1 }]);
});
