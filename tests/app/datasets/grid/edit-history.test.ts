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

function setUp({ isRefused = false } = {}) {
  const engine = new DatasetEngine(columns);
  engine.apply({ put: [[1, { c1: 'Apples', c2: 2 }]] });
  let lastId = 100;
  const history = new EditHistory({
    async send(step) {
      if (!isRefused) new RowOverlay(engine).lay([editOf(step)]);
      return !isRefused;
    },
    readRows: async (ids) => ids.map((id) => engine.row(id)),
    realId: (id) => id,
    newRowId: () => ++lastId,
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
