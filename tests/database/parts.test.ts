import { afterAll, describe, expect, test } from 'vitest';
import { startServer } from '../support/server.ts';
import { stockroom } from '../support/stock.ts';
import { call, importRows, maintain, storedRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const { team, load, edit, described, changeColumns, importOf, restoreBefore, staged } =
  await stockroom(server);
const ben = await team.invite('Ben');

const COLUMNS = { Order: 'text', Day: 'date', Amount: 'number', Depot: 'text' };
const day = (number: number) => `2026-03-0${number}`;
const LYON = [
  ['a', day(1), 1],
  ['b', day(3), 2],
  ['c', day(4), 3],
  ['d', day(6), 4],
];
const PARIS = [
  ['a', day(3), 10],
  ['b', day(4), 20],
];

/** Lyon's import is generation 1, and Paris's 2. */
async function depots(key = ['Order']) {
  const dataset = await team.createDataset('Orders', COLUMNS, { key });
  await load(dataset, 'append', LYON, { part_column: 'Depot', part: 'Lyon' });
  await importRows(ben, dataset, 'append', PARIS, { part: 'Paris' });
  return dataset;
}

/** Each depot's amounts. */
async function amounts(dataset: string) {
  const found = {};
  const rows = await storedRows(server, dataset);
  for (const [, { c3, c4 }] of rows) (found[c4 ?? 'none'] ??= []).push(c3);
  expect((await described(dataset)).row_count).toBe(rows.length);
  return found;
}
const partsOf = async (dataset: string) => (await described(dataset)).parts;

describe('an import', () => {
  test('gives its part to each row and to the key, and is that part’s last delivery', async () => {
    const dataset = await depots();
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 2, 3, 4], Paris: [10, 20] });
    expect(await described(dataset)).toMatchObject({
      part_column: 'c4',
      key_columns: ['c1', 'c4'],
      parts: { Lyon: { delivered_by: 'Ada' }, Paris: { delivered_by: 'Ben' } },
    });

    const before = await partsOf(dataset);
    await load(dataset, 'merge', PARIS, { part: ' paris' });
    const after = await partsOf(dataset);
    expect(after).toEqual({
      Lyon: before.Lyon,
      Paris: { delivered_by: 'Ada', delivered_at: expect.any(String) },
    });
    expect((await described(dataset)).generation).toBe(2);
  });

  test.each([
    ['mirror', ['Order'], {}, [9]],
    ['replace', ['Order'], {}, [9]],
    ['replace', [], {}, [9]],
    ['mirror', ['Order'], { span: 'Day' }, [1, 9, 3, 4]],
    ['replace', [], { span: 'Day' }, [1, 3, 4, 9]],
  ])('by %s with the key %j and %j touches only its part', async (mode, key, plan, Lyon) => {
    const dataset = await depots(key);
    await load(dataset, mode, [['b', day(3), 9]], { part: 'Lyon', ...plan });
    expect(await amounts(dataset)).toEqual({ Lyon, Paris: [10, 20] });
  });

  test('spans all of its batches, and needs no parts to', async () => {
    const dataset = await team.createDataset('Orders', COLUMNS, {
      rows: [...LYON, ['e', null, 5]],
    });
    const steps = await staged(dataset, 'replace', [['x', day(5), 7]], { span: 'Day' });
    await steps.writeBatch(1, JSON.stringify({ c2: day(2), c3: 8 }));
    expect(await steps.finish(2)).toMatchObject({ added: 2, removed: 2 });
    expect(await amounts(dataset)).toEqual({ none: [1, 4, 5, 7, 8] });
    expect(await importOf(dataset, 2)).toMatchObject({
      parts: null,
      span_first: day(2),
      span_last: day(5),
    });
  });

  test('that names no part reaches those that its rows have', async () => {
    const dataset = await depots();
    await load(dataset, 'mirror', [
      ['a', day(1), 7, 'Paris'],
      ['a', day(1), 8, 'Nice'],
    ]);
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 2, 3, 4], Paris: [7], Nice: [8] });
    expect((await importOf(dataset, 3)).parts).toEqual(['Nice', 'Paris']);
  });

  test('knows a part whose rows spell it in another case', async () => {
    const dataset = await depots();
    await load(dataset, 'mirror', [['a', day(1), 7, 'PARIS']]);
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 2, 3, 4], Paris: [7] });
    expect(Object.keys(await partsOf(dataset))).toEqual(['Lyon', 'Paris']);
  });

  test.each([
    ['a row with no part', [['a', day(1), 1]], {}, 'Say which part'],
    ['another part’s row', [['a', day(1), 1, 'Paris']], { part: 'Lyon' }, 'a row has "Paris"'],
    ['other parts', [], { part_column: 'Order', part: 'a' }, 'is made of parts by "Depot"'],
    ['a blank part', [], { part: ' ' }, 'The part needs a name'],
    ['a span of text', [], { part: 'Lyon', span: 'Order' }, '"Order" is not one'],
    ['a span with no date', [['a']], { part: 'Lyon', span: 'Day' }, 'needs its date'],
    [
      'a new type',
      [],
      { part: 'Lyon', columns: [{ id: 'c3', type: 'text' }] },
      'other rows would stay',
    ],
    [
      'losing the column',
      [],
      { part: 'Lyon', columns: [{ id: 'c4', removed: true }] },
      'must stay as it is',
    ],
  ])('is refused for %s', async (_, rows, plan, message) => {
    const dataset = await depots([]);
    await expect(load(dataset, 'replace', rows, plan)).rejects.toThrow(message);
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 2, 3, 4], Paris: [10, 20] });
  });

  test('is held to its preview only in its own part, and may bring the key that another did', async () => {
    const dataset = await depots([]);
    const shown = {
      ...(await described(dataset)),
      last_id: 6,
      counts: { added: 0, changed: 0, removed: 3 },
    };
    await load(dataset, 'mirror', [['z', day(1), 30]], { part: 'Paris', key_columns: ['Order'] });
    await load(dataset, 'mirror', LYON.slice(0, 1), {
      part: 'Lyon',
      key_columns: ['Order'],
      shown,
    });
    expect(await amounts(dataset)).toEqual({ Lyon: [1], Paris: [30] });
  });

  test('takes parts that are numbers', async () => {
    const dataset = await team.createDataset(
      'Stores',
      { Item: 'text', Store: 'number' },
      { key: ['Item'] },
    );
    await load(dataset, 'mirror', [['pens']], { part_column: 'Store', part: '012' });
    await load(dataset, 'mirror', [['ink', 12]]);
    await expect(load(dataset, 'mirror', [], { part: 'x' })).rejects.toThrow('holds numbers');
    expect(await storedRows(server, dataset)).toEqual([[2, { c1: 'ink', c2: 12 }]]);
    expect(Object.keys(await partsOf(dataset))).toEqual(['12']);
  });
});

describe('dividing', () => {
  test('gives the rows there a part, can be undone, and can be ended', async () => {
    const { Depot, ...columns } = COLUMNS;
    const dataset = await team.createDataset('Orders', columns, { key: ['Order'], rows: LYON });
    const plan = { columns: [{ name: 'Depot', type: Depot }], part_column: 'Depot', part: 'Lyon' };
    await load(dataset, 'rewrite', [], plan);
    await load(dataset, 'merge', PARIS, { part: 'Paris' });
    expect(await load(dataset, 'merge', LYON, { part: 'Lyon' })).toMatchObject({
      added: 0,
      changed: 0,
    });
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 2, 3, 4], Paris: [10, 20] });
    await expect(changeColumns(dataset, { id: 'c4', removed: true })).rejects.toThrow(
      'Stop using parts',
    );

    await load(dataset, 'rewrite', [], { part_column: '' });
    expect(await described(dataset)).toMatchObject({
      part_column: null,
      key_columns: ['c1', 'c4'],
    });
    await restoreBefore(dataset, 4);
    expect(Object.keys(await partsOf(dataset))).toEqual(['Lyon', 'Paris']);
    await restoreBefore(dataset, 2);
    expect(await described(dataset)).toMatchObject({ part_column: null, key_columns: ['c1'] });
    expect(await amounts(dataset)).toEqual({ none: [1, 2, 3, 4] });
  });

  test.each(['append', 'merge', 'replace'])(
    'with a first %s keeps the other rows matchable',
    async (mode) => {
      const rows = LYON.map((row) => [...row, 'Lyon']);
      const dataset = await team.createDataset('Orders', COLUMNS, { key: ['Order'], rows });
      await load(dataset, mode, PARIS, { part_column: 'Depot', part: 'Paris' });
      expect(Object.keys(await partsOf(dataset))).toEqual(['Lyon', 'Paris']);
      await load(dataset, 'merge', [['a', day(1), 5]], { part: 'Lyon' });
      expect(await amounts(dataset)).toEqual({ Lyon: [5, 2, 3, 4], Paris: [10, 20] });
    },
  );
});

describe('restoring a part', () => {
  test('leaves the others’ later work alone, and can be undone', async () => {
    const dataset = await depots();
    const { Lyon } = await partsOf(dataset);
    await importRows(
      ben,
      dataset,
      'mirror',
      [
        ['a', day(1), 99],
        ['z', day(1), 98],
      ],
      { part: 'Lyon' },
    );
    const columns = [{ name: 'Note', type: 'text' }];
    await load(dataset, 'merge', [['c', day(5), 30, null, 'late']], { part: 'Paris', columns });
    await edit(dataset, {
      rows: [
        { id: 5, c3: 11 },
        { id: 1, c3: 97 },
      ],
    });

    const before_import = (await importOf(dataset, 3)).id;
    const preview = await call(team.owner, 'preview_restore', { dataset, before_import });
    expect(preview).toMatchObject({ parts: ['Lyon'], added: 3, changed: 1, removed: 1, typed: 1 });
    await edit(dataset, { rows: [{ id: 6, c3: 21 }] });
    await restoreBefore(dataset, 3, preview.shown);
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 2, 3, 4], Paris: [11, 21, 30] });
    expect((await described(dataset)).columns).toHaveLength(5);
    expect((await partsOf(dataset)).Lyon).toEqual(Lyon);

    await load(dataset, 'mirror', [['c', day(5), 31]], { part: 'Paris' });
    await restoreBefore(dataset, 5);
    expect(await amounts(dataset)).toEqual({ Lyon: [97, 98], Paris: [31] });
  });

  test('takes the key that the dataset has been given since', async () => {
    const dataset = await depots([]);
    await load(dataset, 'replace', [['a', day(1), 99]], { part: 'Lyon' });
    await load(dataset, 'merge', [['c', day(5), 30]], { part: 'Paris', key_columns: ['Order'] });
    await restoreBefore(dataset, 3);
    await load(dataset, 'merge', [['b', day(3), 5]], { part: 'Lyon' });
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 5, 3, 4], Paris: [10, 20, 30] });
  });

  test('takes back the key that its import brought, if nothing came after', async () => {
    const dataset = await depots([]);
    await load(dataset, 'merge', [['a', day(1), 99]], { part: 'Lyon', key_columns: ['Order'] });
    await restoreBefore(dataset, 3);
    expect((await described(dataset)).key_columns).toEqual([]);
  });

  test('forgets a part that was mistyped, and brings back one that was removed', async () => {
    const dataset = await depots();
    await load(dataset, 'merge', LYON, { part: 'Lyn' });
    await load(dataset, 'replace', [], { part: 'Paris' });
    await restoreBefore(dataset, 3);
    expect(Object.keys(await partsOf(dataset))).toEqual(['Lyon']);
    await restoreBefore(dataset, 4);
    expect(Object.keys(await partsOf(dataset))).toEqual(['Lyon', 'Paris']);
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 2, 3, 4], Paris: [10, 20] });
  });

  test('outlasts any number of other parts’ imports', async () => {
    const dataset = await depots();
    await load(dataset, 'mirror', [['a', day(1), 99]], { part: 'Lyon' });
    for (let n = 1; n <= 8; n++)
      await load(dataset, 'mirror', [['a', day(1), n]], { part: 'Paris' });
    await maintain(server);
    await restoreBefore(dataset, 3);
    expect(await amounts(dataset)).toEqual({ Lyon: [1, 2, 3, 4], Paris: [8] });
  });

  test('is refused if a row would get the key of one that moved in, or a type has changed', async () => {
    const dataset = await depots();
    await load(dataset, 'mirror', LYON.slice(1), { part: 'Lyon' });
    await edit(dataset, { rows: [{ id: 5, c4: 'Lyon' }] });
    await expect(restoreBefore(dataset, 3)).rejects.toThrow('two rows the key a, Lyon');
    await load(dataset, 'rewrite', [], { columns: [{ id: 'c3', type: 'text' }] });
    await expect(restoreBefore(dataset, 3)).rejects.toThrow('Lyon cannot be restored alone');
  });
});

test('a pause lasts until the part delivers, which a hand edit does not', async () => {
  const dataset = await depots();
  await call(team.owner, 'pause_part', { dataset, part: 'Lyon' });
  await edit(dataset, { rows: [{ id: 1, c3: 5 }] });
  expect((await partsOf(dataset)).Lyon.is_paused).toBe(true);
  await edit(dataset, { rows: [{ id: 1, c3: 6 }], by_hand: false });
  expect((await partsOf(dataset)).Lyon.is_paused).toBeUndefined();
});
