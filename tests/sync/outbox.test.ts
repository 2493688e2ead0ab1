import { afterAll, expect, onTestFinished, test } from 'vitest';
import { FIRST_DRAFT_ROW_ID as DRAFT } from '../../src/model/row.ts';
import { Unavailable } from '../../src/sync/errors.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { call, foundTeam, storedRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
const real = supabaseTransport(team.owner);

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 30_000 });
const stored = async (dataset: string) =>
  (await storedRows(server, dataset)).map(([, { c1, c2 }]) => [c1, c2]);
const stock = (key: string[] = []) =>
  team.createDataset('Stock', { Item: 'text', Count: 'number' }, { key, rows: STOCK });
const STOCK = [
  ['pens', 1],
  ['ink', 2],
  ['tape', 3],
];

/** Tabs of one browser, whose calls a test can watch and make fail, and whose clock it can move. */
function openBrowser(kept = new Map()) {
  const browser = {
    kept,
    isOffline: false,
    skew: 0,
    send: (name, args) => real.call(name, args),
    answered: [] as { name: string; args }[],
    openTab() {
      async function through(name, args) {
        if (browser.isOffline) throw new Unavailable('Offline');
        const answer = await browser.send(name, args);
        if (args.mutation) browser.answered.push({ name, args });
        return answer;
      }
      const tab = openTab({ ...real, call: through }, kept, () => Date.now() + browser.skew);
      onTestFinished(() => tab.close());
      return { ...tab, edit: (stream: string, rows) => tab.client.edit({ stream, rows }) };
    },
  };
  return browser;
}

test('two tabs show each other’s edits, and send each once, in the order they were made', async () => {
  const dataset = await stock();
  const browser = openBrowser();
  const tabs = [browser.openTab(), browser.openTab()];
  const grid = tabs[1].watchDataset(dataset);
  await eventually(grid.status).toBe('live');

  browser.isOffline = true;
  void tabs[0].edit(dataset, { add: [[DRAFT, { c1: 'glue', c2: 0 }]] });
  await eventually(() => grid.rows().at(-1)).toEqual([DRAFT, { c1: 'glue', c2: 0 }]);
  for (const count of [1, 2, 3]) {
    void tabs[count % 2].edit(dataset, { patch: [[DRAFT, { c2: count }]] });
    await eventually(() => tabs.map((it) => it.client.waitingEdits.value - 1)).toEqual([
      count,
      count,
    ]);
  }
  browser.isOffline = false;

  await eventually(() => browser.kept.size).toBe(0);
  const sent = new Map(browser.answered.map(({ args }) => [args.mutation, args.rows?.[0].c2]));
  expect([...sent.values()].filter((it) => it !== undefined)).toEqual([0, 1, 2, 3]);
  expect((await stored(dataset)).at(-1)).toEqual(['glue', 3]);
  await eventually(() => grid.rows().at(-1)).toEqual([4, { c1: 'glue', c2: 3 }]);
});

test('a closed tab’s edits are sent by another, which is handed what is refused', async () => {
  const dataset = await stock();
  const browser = openBrowser();
  const [closing, staying] = [browser.openTab(), browser.openTab()];
  browser.isOffline = true;
  void closing.edit(dataset, { patch: [[1, { c2: 333 }]] });
  void closing.edit(dataset, { patch: [[2, { c2: 'many' }]] });
  await eventually(() => staying.client.waitingEdits.value).toBe(2);
  closing.close();
  browser.isOffline = false;

  await staying.edit(dataset, { patch: [[1, { c2: 444 }]] });
  expect([browser.kept.size, await stored(dataset)]).toEqual([0, STOCK.with(0, ['pens', 444])]);
  expect(staying.handedBack).toMatchObject([{ rows: { patch: [[2, { c2: 'many' }]] } }]);
});

const longRows = (count: number) =>
  Array.from({ length: count }, (_, index) => [DRAFT + index, { c1: 'é'.repeat(9000), c2: index }]);

test('a large edit travels in parts of bounded size, and counts as one', async () => {
  const dataset = await stock();
  const browser = openBrowser();
  const tab = browser.openTab();
  const sending = tab.edit(dataset, { add: longRows(150), remove: [1] });
  expect(tab.client.waitingEdits.value).toBe(1);

  expect((await sending)?.ids).toEqual(Array.from({ length: 150 }, (_, index) => index + 4));
  const sizes = browser.answered.map(({ args }) => Buffer.byteLength(JSON.stringify(args)));
  expect([sizes.length, Math.max(...sizes) < 1e6]).toEqual([3, true]);
  expect(await stored(dataset)).toHaveLength(152);
});

test.each([false, true])(
  'a large edit kept by release 0.1.0 applies once (it had arrived: %s)',
  async (hadArrived) => {
    const dataset = await stock();
    const [id, add] = [crypto.randomUUID(), longRows(70)];
    const rows = add.map(([, cells]) => cells);
    if (hadArrived) await call(team.owner, 'edit_records', { dataset, rows, mutation: id });
    const edit = { id, stream: dataset, rows: { add, patch: [], remove: [] }, byHand: true };
    const browser = openBrowser(new Map([[id, edit]]));
    browser.openTab();

    await eventually(() => browser.kept.size).toBe(0);
    expect(browser.answered).toHaveLength(hadArrived ? 1 : 2);
    expect(await stored(dataset)).toHaveLength(73);
  },
);

test('a large change kept by release 0.1.0 that had arrived spares what was typed since', async () => {
  const dataset = await stock();
  const id = crypto.randomUUID();
  const cells = longRows(70).map(([, it]) => it);
  const { ids } = await call(team.owner, 'edit_records', { dataset, rows: cells });
  const patch = ids.map((row, index) => [row, { ...cells[index], c2: -1 }]);
  const rows = patch.map(([row, it]) => ({ ...it, id: row }));
  await call(team.owner, 'edit_records', { dataset, rows, mutation: id });
  await call(team.owner, 'edit_records', { dataset, rows: [{ id: ids.at(-1), c2: 5 }] });
  const edit = { id, stream: dataset, rows: { add: [], patch, remove: [] }, byHand: true };
  const browser = openBrowser(new Map([[id, edit]]));
  browser.openTab();

  await eventually(() => browser.kept.size).toBe(0);
  expect((await stored(dataset)).at(-1)?.[1]).toBe(5);
});

test('an edit that keeps failing lets other datasets by, and comes back in the end', async () => {
  const [dataset, other] = [await stock(), await stock()];
  const browser = openBrowser();
  browser.send = (name, args) =>
    args.rows?.[0].c2 === 13
      ? Promise.reject(new Unavailable('Timed out', { status: 500 }))
      : real.call(name, args);
  const tab = browser.openTab();
  const failing = tab.edit(dataset, { patch: [[1, { c2: 13 }]] });
  const behind = tab.edit(dataset, { patch: [[2, { c2: 20 }]] });

  await tab.edit(other, { patch: [[1, { c2: 10 }]] });
  expect([tab.client.hasStuckEdit.value, await stored(dataset)]).toEqual([true, STOCK]);
  browser.skew = 60_000;
  expect(await failing).toBeUndefined();
  await behind;
  expect(tab.handedBack).toMatchObject([{ rows: { patch: [[1, { c2: 13 }]] } }]);
  expect(tab.client.hasStuckEdit.value).toBe(false);
  expect(await stored(dataset)).toEqual(STOCK.with(1, ['ink', 20]));
});

test.each(['update_workspace', 'edit_widgets', 'replace_text', 'edit_records'])(
  'a call of %s that was given up comes back, even if the answer to that is lost',
  async (failing) => {
    const { workspace } = team;
    const widget = crypto.randomUUID();
    const widgets = [{ id: widget, kind: 'text' }];
    const { id: board } = await call(team.owner, 'create_board', { workspace, name: 'A', widgets });
    const patches = [{ id: widget, set: { title: 'Note' } }];
    const edit = {
      update_workspace: { stream: workspace, call: failing, args: { workspace, name: 'Dock' } },
      edit_widgets: { stream: board, call: failing, args: { board, patches } },
      replace_text: {
        stream: board,
        call: failing,
        args: { board, widget, before: '', after: 'a' },
      },
      edit_records: { stream: await stock(), rows: { remove: [1] } },
    }[failing];

    const browser = openBrowser();
    let triesSinceWithdrawn = 0;
    let isWithdrawn = false;
    browser.send = async (name, args) => {
      browser.skew += 60_000;
      if (name === failing && !isWithdrawn) throw new Unavailable('Timed out', { status: 500 });
      if (name === failing) triesSinceWithdrawn++;
      const answer = await real.call(name, args);
      if (name !== 'withdraw_mutation' || !browser.kept.has(args.mutation)) return answer;
      isWithdrawn = true;
      throw new Unavailable('The answer was lost.');
    };
    const tab = browser.openTab();
    const hurrying = setInterval(() => tab.client.outbox.retryNow(), 10);
    onTestFinished(() => clearInterval(hurrying));

    expect(await tab.client.edit(edit as never)).toBeUndefined();
    expect(tab.refusals).toEqual(['The server kept failing to save it.']);
    expect([triesSinceWithdrawn, browser.kept.size]).toEqual([1, 0]);
  },
);

test('no edit is given up in an outage, however long', async () => {
  const dataset = await stock();
  const browser = openBrowser();
  let failures = 0;
  browser.send = (name, args) => {
    browser.skew += 3_600_000;
    return failures++ < 8 ? Promise.reject(new Unavailable('Down')) : real.call(name, args);
  };
  expect(await browser.openTab().edit(dataset, { remove: [1] })).toMatchObject({ removed: 1 });
});

test('an edit waits for its migration, and in time lets other kinds by', async () => {
  const dataset = await stock();
  const browser = openBrowser();
  const migrated = browser.send;
  browser.send = (name, args) => {
    browser.skew += 60_000;
    return migrated(name === 'update_dataset' ? 'not_migrated_yet' : name, args);
  };
  const tab = browser.openTab();
  const args = { dataset, patch: { name: 'Store' } };
  const early = tab.client.edit({ stream: dataset, call: 'update_dataset', args });

  await tab.edit(dataset, { remove: [1] });
  expect([tab.client.hasStuckEdit.value, browser.kept.size, tab.refusals]).toEqual([true, 1, []]);
  browser.send = migrated;
  await early;
  expect(await real.select('datasets', { id: dataset })).toMatchObject([{ name: 'Store' }]);
});

test('a database that cannot yet save part of an edit hands back all of it', async () => {
  const dataset = await stock();
  const browser = openBrowser();
  browser.send = (name, args) => real.call(name === 'salvage_edit' ? 'not_migrated' : name, args);
  const tab = browser.openTab();
  const patch = [1, 9].map((row) => [row, { c2: 7 }]);

  expect(await tab.edit(dataset, { patch })).toBeUndefined();
  expect(tab.handedBack).toMatchObject([{ rows: { patch } }]);
  expect(tab.refusals).toEqual(['A row that this change writes to does not exist.']);
});

// prettier-ignore
test.each([
  {
    cause: 'a deleted row',
    edit: { patch: [[1, { c2: 7 }], [9, { c2: 8 }], [3, { c2: 9 }]] },
    saved: [['pens', 7], ['ink', 2], ['tape', 9]],
    unsaved: { patch: [[9, { c2: 8 }]] },
  },
  {
    cause: 'cells of another type, or of a deleted column',
    edit: {
      patch: [[1, { c1: 'nibs', c2: 'few', c7: 1 }]],
      add: [[DRAFT, { c2: 'none' }], [DRAFT + 1, { c1: 'glue', c2: true }]],
    },
    saved: [['nibs', 1], ['ink', 2], ['tape', 3], ['glue', undefined]],
    unsaved: {
      patch: [[1, { c2: 'few', c7: 1 }]],
      add: [[DRAFT, { c2: 'none' }], [DRAFT + 1, { c2: true }]],
    },
    ids: [DRAFT, 4],
  },
  {
    cause: 'a key that does not fit',
    edit: { patch: [[1, { c1: 5, c2: 7 }]], remove: [3] },
    saved: [['pens', 1], ['ink', 2]],
    unsaved: { patch: [[1, { c1: 5, c2: 7 }]] },
  },
  {
    cause: 'keys that are taken, or that stay taken as a result',
    edit: {
      patch: [[1, { c1: 'ink', c2: 7 }], [2, { c1: 'tape' }], [3, { c2: 9 }]],
      add: [[DRAFT, { c1: 'glue', c2: 4 }], [DRAFT + 1, { c1: 'glue', c2: 5 }]],
    },
    saved: [['pens', 1], ['ink', 2], ['tape', 9], ['glue', 4]],
    unsaved: {
      patch: [[1, { c1: 'ink', c2: 7 }], [2, { c1: 'tape' }]],
      add: [[DRAFT + 1, { c1: 'glue', c2: 5 }]],
    },
    ids: [4, DRAFT + 1],
  },
])('an edit is saved but for $cause, even if the answer is lost', async (example) => {
  const dataset = await stock(['Item']);
  const browser = openBrowser();
  browser.send = async (name, args) => {
    const answer = await real.call(name, args);
    if (name === 'salvage_edit') throw new Unavailable('The answer was lost.');
    return answer;
  };
  const tab = browser.openTab();

  expect((await tab.edit(dataset, example.edit))?.ids).toEqual(example.ids ?? []);
  expect(await stored(dataset)).toEqual(example.saved);
  const nothing = { add: [], patch: [], remove: [] };
  expect(tab.handedBack.map((it) => it['rows'])).toEqual([{ ...nothing, ...example.unsaved }]);
});
