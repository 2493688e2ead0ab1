import { afterAll, describe, expect, test } from 'vitest';
import { importSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { COLUMNS, STOCK, stockroom } from '../support/stock.ts';
import { call, cellsOf, maintain } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const {
  team,
  stock,
  load,
  edit,
  described,
  contents,
  staged,
  versionsOf,
  changeColumns,
  restoreBefore,
} = await stockroom(server);

test('rows keep the file’s order when a batch overtakes the one before it', async () => {
  const dataset = await team.createDataset('Stock', COLUMNS);
  const steps = importSteps(supabaseTransport(team.owner), {
    dataset,
    mode: 'append',
    source: 'x',
  });
  const answers: string[] = [];
  let release = () => {};
  const overtaken = new Promise<void>((resolve) => (release = resolve));
  async function writeBatch(batch: number, rows: string) {
    if (batch === 1) await overtaken;
    const answer = await steps.writeBatch(batch, rows);
    answers.push(`${batch} ${answer.status}`);
    if (batch === 2) release();
    return answer;
  }

  const batches = () => STOCK.map((row) => ({ rows: JSON.stringify(cellsOf(row)), progress: 0 }));
  await runImport({ ...steps, writeBatch }, { batches });
  expect(answers).toEqual(['0 written', '2 early', '1 written', '2 written']);
  expect(await contents(dataset)).toEqual(STOCK.map((row, index) => [index + 1, ...row]));
});

describe('modes', () => {
  const FILE = [
    ['pens', 5],
    ['ink', 2],
    ['tape', 4],
  ];

  test.each([
    [
      'merge',
      { added: 1, changed: 1, removed: 0, rows: 4 },
      [
        [1, 'pens', 5, 'blue'],
        [2, 'ink', 2],
        [3, 'clips', 3],
        [4, 'tape', 4],
      ],
    ],
    [
      'mirror',
      { added: 1, changed: 1, removed: 1, rows: 3 },
      [
        [1, 'pens', 5, 'blue'],
        [2, 'ink', 2],
        [4, 'tape', 4],
      ],
    ],
    [
      'replace',
      { added: 1, changed: 1, removed: 1, rows: 3 },
      [
        [1, 'pens', 5],
        [2, 'ink', 2],
        [4, 'tape', 4],
      ],
    ],
  ])(
    '%s keeps the ids of matching keys, and changes nothing the second time',
    async (mode, counts, rows) => {
      const dataset = await stock();
      expect(await load(dataset, mode, FILE)).toEqual(counts);
      expect(await load(dataset, mode, FILE)).toMatchObject({ added: 0, changed: 0, removed: 0 });
      expect(await contents(dataset)).toEqual(rows);
    },
  );

  test('without a key, append adds and replace starts over', async () => {
    const dataset = await stock([]);
    expect(await load(dataset, 'append', STOCK)).toEqual({
      added: 3,
      changed: 0,
      removed: 0,
      rows: 6,
    });
    expect(await load(dataset, 'replace', [['one']])).toEqual({
      added: 1,
      changed: 0,
      removed: 6,
      rows: 1,
    });
    await expect(load(dataset, 'merge', STOCK)).rejects.toThrow('has no key');
  });

  test('a key may span columns', async () => {
    const dataset = await team.createDataset('Pairs', COLUMNS, {
      key: ['Item', 'Count'],
      rows: [
        ['a', 1],
        ['a', 2],
      ],
    });
    await load(dataset, 'merge', [
      ['a', 2, 'second'],
      ['b', 2],
    ]);
    expect(await contents(dataset)).toEqual([
      [1, 'a', 1],
      [2, 'a', 2, 'second'],
      [3, 'b', 2],
    ]);
  });

  test('a mirror sweeps more records than fit one step', async () => {
    const many = Array.from({ length: 21_000 }, (_, index) => [`item ${index}`]);
    const dataset = await team.createDataset('Many', COLUMNS, { key: ['Item'], rows: many });
    await load(dataset, 'mirror', [['item 5'], ['item 20500']]);
    expect(await contents(dataset)).toEqual([
      [6, 'item 5'],
      [20_501, 'item 20500'],
    ]);
  });

  test.each([
    ['append', [['tape'], ['ink']], 'already has a row with the key ink'],
    ['merge', [['tape'], ['tape']], 'Two rows have the same key (Item)'],
    [
      'merge',
      [
        ['ink', 2],
        ['ink', 2],
      ],
      'Two rows have the same key (Item)',
    ],
    ['merge', [['tape'], [null, 1]], 'The key (Item) is blank'],
    ['replace', [['tape', 'many']], '"Count" holds number values'],
  ])('a bad %s leaves the dataset as it was (%#)', async (mode, rows, message) => {
    const dataset = await stock();
    const before = await contents(dataset);
    await expect(load(dataset, mode, rows)).rejects.toThrow(message);
    expect(await contents(dataset)).toEqual(before);
  });
});

describe('all or nothing', () => {
  test('nothing shows before the commit, and repeated steps apply once', async () => {
    const dataset = await stock([]);
    const before = await contents(dataset);
    const steps = await staged(dataset, 'replace', [['tape']]);
    await steps.begin();
    await steps.writeBatch(0, JSON.stringify([{ c1: 'tape' }]));
    expect(await contents(dataset)).toEqual(before);

    await expect(steps.finish(2)).rejects.toThrow('1 of its 2 batches');
    expect(await steps.finish(1)).toEqual(await steps.finish(1));
    await steps.cancel();
    expect(await contents(dataset)).toEqual([[4, 'tape']]);
  });

  test('a second import waits for the first', async () => {
    const dataset = await stock();
    const first = await staged(dataset, 'merge', [['pens', 10]]);
    const second = importSteps(supabaseTransport(team.owner), {
      dataset,
      mode: 'merge',
      source: 'y',
    });
    expect(await second.begin()).toEqual({ status: 'waiting' });
    await first.finish(1);
    expect(await second.begin()).toMatchObject({ status: 'running' });
  });

  test('an abandoned import loses its lease, and leaves no trace in the next', async () => {
    const dataset = await stock();
    const abandoned = await staged(dataset, 'merge', [
      ['pens', 10],
      ['tape', 4],
    ]);
    await edit(dataset, { rows: [{ id: 1, c3: 'red' }] });
    await server.sql(
      `update private.imports set lease_ends_at = now() - interval '1 second' where dataset_id = $1`,
      [dataset],
    );

    await load(dataset, 'merge', [['ink', 20]]);
    await expect(abandoned.finish(1)).rejects.toThrow('This import was interrupted');
    expect(await contents(dataset)).toEqual([
      [1, 'pens', 1, 'red'],
      [2, 'ink', 20],
      [3, 'clips', 3],
    ]);
  });

  test('a first import that is cancelled leaves no dataset and no rows', async () => {
    const dataset = await call(team.owner, 'create_dataset', {
      workspace: team.workspace,
      name: 'New',
      draft: true,
    });
    const steps = await staged(dataset, 'append', [['pens']], {
      columns: [{ name: 'Item', type: 'text' }],
    });
    expect(await described(dataset)).toBeNull();
    await steps.cancel();
    await maintain(server);
    expect(await versionsOf(dataset)).toBe(0);
  });
});

describe('writes made meanwhile', () => {
  test('go on top of the import', async () => {
    const dataset = await stock();
    const steps = await staged(dataset, 'mirror', [
      ['pens', 10],
      ['ink', 20],
      ['tape', 40],
    ]);
    await edit(dataset, {
      rows: [{ id: 1, c3: 'red' }, { id: 3, c2: 0 }, { c1: 'glue' }],
      remove: [2],
    });
    await edit(dataset, { rows: [{ c1: 'tape', c3: 'mine' }] });
    await steps.finish(1);
    expect(await contents(dataset)).toEqual([
      [1, 'pens', 10, 'red'],
      [5, 'glue'],
      [6, 'tape', 40, 'mine'],
    ]);
  });

  test('are converted when the import changes their type', async () => {
    const dataset = await stock();
    const steps = await staged(dataset, 'rewrite', [], { columns: [{ id: 'c2', type: 'text' }] });
    await edit(dataset, {
      rows: [
        { id: 1, c2: 7 },
        { c1: 'glue', c2: 8 },
      ],
    });
    await steps.finish(1);
    expect(await contents(dataset)).toEqual([
      [1, 'pens', '7', 'blue'],
      [2, 'ink', '2'],
      [3, 'clips', '3'],
      [4, 'glue', '8'],
    ]);
  });

  test('may not change the columns', async () => {
    const dataset = await stock();
    await staged(dataset, 'merge', []);
    const changes = [{ id: 'c3', removed: true }];
    await expect(call(team.owner, 'change_columns', { dataset, changes })).rejects.toThrow(
      'is running',
    );
  });
});

describe('rewrites', () => {
  test('take converted cells by id', async () => {
    const dataset = await stock();
    const steps = importSteps(supabaseTransport(team.owner), {
      dataset,
      mode: 'rewrite',
      source: 'Note',
      columns: [{ id: 'c3', type: 'boolean' }],
    });
    await runImport(steps, { batches: () => [{ rows: '[{"id":1,"c3":true}]', progress: 1 }] });
    expect((await contents(dataset))[0]).toEqual([1, 'pens', 1, true]);
  });

  test('give a dataset a key, unless it would not be unique', async () => {
    const dataset = await stock([]);
    await edit(dataset, { rows: [{ c1: 'tape', c2: 3 }] });
    await expect(load(dataset, 'rewrite', [], { key_columns: ['Count'] })).rejects.toThrow(
      'same key (Count)',
    );
    await load(dataset, 'rewrite', [], { key_columns: ['Item'] });
    expect(await load(dataset, 'merge', [['ink', 9]])).toMatchObject({ added: 0, changed: 1 });
  });
});

describe('a key that an import brings', () => {
  const BY_ITEM = { key_columns: ['Item'] };
  const FILE = [
    ['ink', 20],
    ['clips', 3],
    ['tape', 4],
  ];

  test.each([
    ['merge', { added: 1, changed: 1, removed: 0 }, [[1, 'pens', 1, 'blue']]],
    ['mirror', { added: 1, changed: 1, removed: 1 }, []],
  ])('commits with a %s, and is restored with it', async (mode, counts, kept) => {
    const dataset = await stock([]);
    const before = await contents(dataset);
    expect(await load(dataset, mode, FILE, BY_ITEM)).toMatchObject(counts);
    expect(await contents(dataset)).toEqual([
      ...kept,
      [2, 'ink', 20],
      [3, 'clips', 3],
      [4, 'tape', 4],
    ]);
    expect(await described(dataset)).toMatchObject({ key_columns: ['c1'], generation: 2 });
    await expect(edit(dataset, { rows: [{ c1: 'clips' }] })).rejects.toThrow('already has the key');

    expect(await restoreBefore(dataset, 2)).toMatchObject({ changed: 1, removed: 1 });
    expect([await contents(dataset), (await described(dataset)).key_columns]).toEqual([before, []]);
  });

  test('goes with an import that is cancelled', async () => {
    const dataset = await stock(['Count']);
    await (await staged(dataset, 'merge', FILE, BY_ITEM)).cancel();
    await maintain(server);
    expect([(await described(dataset)).key_columns, await versionsOf(dataset)]).toEqual([
      ['c2'],
      3,
    ]);
  });

  test('must be unique in the dataset, and across batches', async () => {
    const dataset = await stock([]);
    const steps = await staged(dataset, 'merge', [['tape']], BY_ITEM);
    await expect(steps.writeBatch(1, '[{"c1":"tape","c2":1}]')).rejects.toThrow('same key (Item)');
    await edit(dataset, { rows: [{ c1: 'ink' }] });
    await expect(steps.finish(1)).rejects.toThrow('same key (Item)');
    await steps.cancel();
    await expect(load(dataset, 'merge', FILE, BY_ITEM)).rejects.toThrow('same key (Item)');
  });

  test('is given to what is written meanwhile', async () => {
    const dataset = await stock([]);
    const steps = await staged(dataset, 'merge', FILE, BY_ITEM);
    const rows = [{ id: 1, c1: 'quills' }, { c1: 'tape', c3: 'mine' }, { c1: 'glue' }];
    await edit(dataset, { rows, remove: [3] });
    expect(await steps.finish(1)).toMatchObject({ added: 0, changed: 1, removed: 0 });
    expect(
      await load(dataset, 'merge', [
        ['quills', 7],
        ['glue', 8],
      ]),
    ).toMatchObject({ added: 0 });
    expect(await contents(dataset)).toEqual([
      [1, 'quills', 7, 'blue'],
      [2, 'ink', 20],
      [5, 'tape', 4, 'mine'],
      [6, 'glue', 8],
    ]);
  });
});

test('losing the cells of a deleted column is no change', async () => {
  const dataset = await stock();
  await changeColumns(dataset, { id: 'c3', removed: true });
  const file = STOCK.map((row) => row.slice(0, 2));
  expect(await load(dataset, 'replace', file)).toMatchObject({ changed: 0 });
});
