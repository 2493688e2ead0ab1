import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { feedFor } from '../support/feed.ts';
import { startServer } from '../support/server.ts';
import { COLUMNS, STOCK, stockroom } from '../support/stock.ts';
import { call, maintain } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const {
  team,
  stock,
  load,
  edit,
  described,
  contents,
  versionsOf,
  changeColumns,
  importOf,
  restoreBefore,
} = await stockroom(server);

const GENERATIONS_KEPT = 6;

describe('a restore', () => {
  test('returns to the moment before an import, edits and columns included, and can be undone', async () => {
    const dataset = await stock();
    await edit(dataset, { rows: [{ id: 2, c2: 22 }] });
    const before = [await contents(dataset), (await described(dataset)).columns];

    const columns = [
      { id: 'c2', name: 'Amount', type: 'text' },
      { name: 'Shelf', type: 'text' },
    ];
    await load(
      dataset,
      'replace',
      [
        ['ink', 'two', null, 'top'],
        ['tape', 'four'],
      ],
      { columns },
    );
    await edit(dataset, { rows: [{ id: 2, c3: 'later' }] });
    const after = [await contents(dataset), (await described(dataset)).columns];

    await restoreBefore(dataset, 2);
    expect([await contents(dataset), (await described(dataset)).columns]).toEqual(before);
    await restoreBefore(dataset, 3);
    expect([await contents(dataset), (await described(dataset)).columns]).toEqual(after);
  });

  test('says what would go, and is refused if more would', async () => {
    const dataset = await stock();
    await edit(dataset, { rows: [{ id: 3, c2: 30 }] });
    await load(dataset, 'mirror', [
      ['pens', 10],
      ['clips', 30],
      ['tape', 4],
    ]);
    await edit(dataset, { rows: [{ id: 1, c3: 'red' }, { c1: 'glue' }] });
    const before_import = (await importOf(dataset, 2)).id;
    const preview = () => call(team.owner, 'preview_restore', { dataset, before_import });

    const counts = { added: 1, changed: 1, removed: 2 };
    const first = await preview();
    expect(first).toMatchObject({ ...counts, typed: 2, next: null });
    expect(first.examples).toEqual([
      { row: { c1: 'pens', c2: 10, c3: 'red' }, column: 'c3', after: 'blue' },
      { row: { c1: 'glue' }, column: 'c1' },
    ]);

    await edit(dataset, { rows: [{ id: 4, c2: 40 }] });
    await expect(restoreBefore(dataset, 2, first.shown)).rejects.toMatchObject({ status: 412 });
    const { shown } = await preview();
    await edit(dataset, { rows: [{ c1: 'later' }] });
    expect(await restoreBefore(dataset, 2, shown)).toMatchObject(counts);
    expect((await contents(dataset)).map(([, item]) => item)).toEqual([
      'pens',
      'ink',
      'clips',
      'later',
    ]);
  });

  test('keeps later names, formats, formulas and columns where they still fit', async () => {
    const dataset = await stock();
    await changeColumns(dataset, { name: 'Twice', type: 'number', formula: '[c2] * 2' });
    await load(dataset, 'merge', [], { columns: [{ name: 'Price', type: 'number' }] });
    const format = { style: 'bare' };
    await changeColumns(
      dataset,
      { id: 'c3', removed: true },
      { id: 'c1', name: 'Note' },
      { id: 'c2', name: 'Units', format },
      { id: 'c4', formula: '[c5] * 2' },
      { name: 'Label', type: 'text', formula: '[c1] & "[c5]"' },
      { name: 'Worth', type: 'number', formula: '[c2] * [c5]' },
      { name: 'Tax', type: 'number', formula: '[c7] / 5' },
      { name: 'Checked', type: 'boolean' },
    );
    const later = (await described(dataset)).columns;

    await restoreBefore(dataset, 2);
    expect((await described(dataset)).columns).toEqual([
      { id: 'c1', name: 'Note', type: 'text' },
      { id: 'c2', name: 'Units', type: 'number', format },
      { id: 'c3', name: 'Note (2)', type: 'text' },
      { id: 'c4', name: 'Twice', type: 'number', formula: '[c2] * 2' },
      { id: 'c6', name: 'Label', type: 'text', formula: '[c1] & "[c5]"' },
      { id: 'c9', name: 'Checked', type: 'boolean' },
    ]);
    await restoreBefore(dataset, 3);
    expect((await described(dataset)).columns).toEqual(later);
  });

  test('takes back a change of type with its format, but not a later name', async () => {
    const dataset = await stock();
    await load(dataset, 'rewrite', [], { columns: [{ id: 'c3', type: 'number' }] });
    await changeColumns(dataset, { id: 'c3', name: 'Shade', format: { style: 'bare' } });
    await restoreBefore(dataset, 2);
    expect((await described(dataset)).columns[2]).toEqual({
      id: 'c3',
      name: 'Shade',
      type: 'text',
    });
    expect((await contents(dataset))[0]).toEqual([1, ...STOCK[0]]);
  });
});

describe('restore points', () => {
  test('reach as far back as is kept, and older versions are cleaned up', async () => {
    const dataset = await team.createDataset('Counter', COLUMNS, { key: ['Item'] });
    const imports = GENERATIONS_KEPT + 3;
    for (let count = 1; count <= imports; count++) await load(dataset, 'merge', [['pens', count]]);
    await maintain(server);
    expect(await versionsOf(dataset)).toBe(GENERATIONS_KEPT + 1);

    const oldest = imports - GENERATIONS_KEPT + 1;
    await expect(restoreBefore(dataset, oldest - 1)).rejects.toThrow('no longer kept');
    await restoreBefore(dataset, oldest);
    expect(await contents(dataset)).toEqual([[1, 'pens', oldest - 1]]);
  });

  test('are not made by an import that changes nothing', async () => {
    const dataset = await stock();
    const feed = await feedFor(server, team, dataset);
    const id = crypto.randomUUID();
    const counts = { added: 0, changed: 0, removed: 0, rows: 3 };
    expect(await load(dataset, 'mirror', STOCK, { id })).toEqual(counts);
    expect((await feed.post('Item\npens\nink\nclips', 'mode=mirror')).body).toEqual(counts);
    expect((await described(dataset)).generation).toBe(1);
    await expect(
      call(team.owner, 'preview_restore', { dataset, before_import: id }),
    ).rejects.toThrow('changed nothing');

    await server.sql(`update private.imports set ended_at = ended_at - interval '6 minutes'`);
    await maintain(server);
    const { data } = await team.owner
      .from('imports')
      .select()
      .eq('dataset_id', dataset)
      .order('ended_at');
    expect(data).toMatchObject([
      { is_restorable: true },
      { id, generation: null, is_restorable: false },
    ]);
  });

  test('of people outlast any number of feeds’, and hold no version too few or too many', async () => {
    const dataset = await team.createDataset('Counts', COLUMNS, { key: ['Item'] });
    const feed = await feedFor(server, team, dataset);
    const items = fc.sample(fc.subarray(['a', 'b', 'c', 'd', 'e']), { seed: 3, numRuns: 44 });
    const byPerson = [2, 3, 9, 10, 11, 12, 40];
    const before: unknown[] = [];
    for (const [index, some] of items.entries()) {
      const generation = index + 1;
      const rows = [
        ['always', generation],
        ...some.map((item) => [item, generation % 3 === 0 ? 1 : 0]),
      ];
      before[generation] = await contents(dataset);
      if (byPerson.includes(generation)) await load(dataset, 'mirror', rows);
      else
        await feed.post(
          rows.map(([Item, Count]) => ({ Item, Count })),
          'mode=mirror',
        );
      if (generation % 4 === 0) await feed.post({ Item: 'a', Count: -1 });
      if (generation % 15 === 0) await maintain(server);
    }
    await maintain(server);

    const kept = [3, 9, 10, 11, 12, 38, 39, 40, 41, 42, 43, 44];
    const { data } = await team.owner
      .from('imports')
      .select('generation')
      .match({ dataset_id: dataset, is_restorable: true })
      .order('generation');
    expect(data!.map(({ generation }) => generation)).toEqual(kept);
    for (const generation of kept) {
      const rows = await server.sql(
        'select record_id::integer, cells_json from private.records_in($1, $2) order by 1',
        [dataset, generation - 1],
      );
      const found = rows.map(({ record_id, cells_json }) => [
        record_id,
        ...Object.values(JSON.parse(cells_json)),
      ]);
      expect(found).toEqual(before[generation]);
    }
    const unneeded = `select from private.record_versions where dataset_id = $1 and died is not null
      and not exists (select from unnest(array[${kept.join()}]) as kept where private.lives_in(kept - 1, born, died))`;
    expect(await server.sql(unneeded, [dataset])).toEqual([]);

    await restoreBefore(dataset, 3);
    expect(await contents(dataset)).toEqual(before[3]);
  });
});
