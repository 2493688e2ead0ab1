import { expect, test } from 'vitest';
import { EditHistory } from '../../../../src/app/datasets/grid/edit-history.ts';
import { deleteStep, editOf, patchStep } from '../../../../src/app/datasets/grid/steps.ts';
import { DatasetEngine } from '../../../../src/engine/dataset-engine.ts';
import type { Column } from '../../../../src/model/column.ts';
import type { Cells, Row } from '../../../../src/model/row.ts';
import { RowOverlay } from '../../../../src/sync/row-overlay.ts';

const columns: Column[] = [
  { id: 'c1', name: 'Item', type: 'text' },
  { id: 'c2', name: 'Price', type: 'number' },
];

function setUp(server = { isRefused: false }) {
  const engine = new DatasetEngine(columns);
  engine.apply({ put: [[1, { c1: 'Apples', c2: 2 }]] });
  let lastId = 100;
  const history = new EditHistory({
    async send(step) {
      if (!server.isRefused) new RowOverlay(engine).lay([editOf(step)]);
      return !server.isRefused;
    },
    readRows: async (ids) => ids.map((id) => engine.row(id)),
    realId: (id) => id,
    newRowId: () => ++lastId,
    timeZone: () => 'UTC',
    onChange() {},
  });
  const row = (id: number): Row => [id, engine.row(id)!];
  const edit = (id: number, cells: Cells) => history.apply(patchStep(row(id), cells));
  return { engine, history, row, edit };
}

test('edits are undone and redone in order, however fast they are asked for', async () => {
  const { engine, history, edit } = setUp();
  edit(1, { c2: 3 });
  edit(1, { c2: null });
  await Promise.all([history.undo(columns), history.undo(columns)]);
  expect(engine.row(1)).toEqual({ c1: 'Apples', c2: 2 });
  await history.redo(columns);
  expect(engine.row(1)).toEqual({ c1: 'Apples', c2: 3 });
  edit(1, { c1: 'Figs' });
  expect(await history.redo(columns)).toBeUndefined();
});

test('undo leaves a cell that someone else has changed since', async () => {
  const { engine, history, edit } = setUp();
  edit(1, { c1: 'Figs', c2: 3 });
  engine.apply({ put: [[1, { c1: 'Figs', c2: 9 }]] });
  expect(await history.undo(columns)).toMatchObject({ isPartial: true });
  expect(engine.row(1)).toEqual({ c1: 'Apples', c2: 9 });
});

test('undo keeps an added row that someone else has written to', async () => {
  const { engine, history } = setUp();
  history.apply([
    { id: 2, after: { c1: 'Figs' } },
    { id: 3, after: {} },
  ]);
  engine.apply({ put: [[3, { c2: 1 }]] });
  await history.undo(columns);
  expect([engine.row(2), engine.row(3)]).toEqual([undefined, { c2: 1 }]);
});

test('earlier edits follow a deleted row that comes back', async () => {
  const { engine, history, row, edit } = setUp();
  edit(1, { c2: 3 });
  history.apply(deleteStep([row(1)], columns));
  await history.undo(columns);
  await history.undo(columns);
  expect(await history.readRow(1)).toEqual([101, { c1: 'Apples', c2: 2 }]);
  await history.redo(columns);
  await history.redo(columns);
  expect(engine.rowCount).toBe(0);
});

test('a refused edit cannot be undone', async () => {
  const { history, edit } = setUp({ isRefused: true });
  edit(1, { c2: 3 });
  expect(await history.undo(columns)).toBeUndefined();
});

test('undo follows a column into its new type', async () => {
  const { engine, history } = setUp();
  // Both were done while Price was text.
  history.apply([{ id: 9, before: { c1: 'Figs', c2: '1200' } }]);
  history.apply([{ id: 1, before: { c2: '5' }, after: { c2: '2' } }]);
  engine.apply({ put: [[1, { c1: 'Apples', c2: 2 }]] });
  await history.undo(columns);
  await history.undo(columns);
  expect([engine.row(1), engine.row(101)]).toEqual([
    { c1: 'Apples', c2: 5 },
    { c1: 'Figs', c2: 1200 },
  ]);
});

test('a refused undo is not used up, and does not stand in the way of earlier ones', async () => {
  const server = { isRefused: false };
  const { engine, history, edit } = setUp(server);
  edit(1, { c1: 'Figs' });
  edit(1, { c2: 3 });
  server.isRefused = true;
  await history.undo(columns);
  server.isRefused = false;
  await history.undo(columns);
  expect(engine.row(1)).toEqual({ c1: 'Apples', c2: 3 });
  await history.undo(columns);
  expect(engine.row(1)).toEqual({ c1: 'Apples', c2: 2 });
});
