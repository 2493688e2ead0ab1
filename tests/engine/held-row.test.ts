import { expect, test } from 'vitest';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import type { RowsQuery } from '../../src/model/query.ts';

const clock = { timeZone: 'UTC', weekStart: 1, now: 0 } as const;
const view: RowsQuery = {
  kind: 'rows',
  filter: { column: 'c1', op: 'gt', value: 0 },
  sort: [{ column: 'c1', descending: true }],
  offset: 0,
  limit: Infinity,
};

function engineOf(values: number[]) {
  const engine = new DatasetEngine([{ id: 'c1', name: 'Count', type: 'number' }]);
  engine.apply({ put: values.map((c1, index) => [index + 1, { c1 }]) });
  return engine;
}

test('any row can be held at any position, seen through any window', () => {
  const engine = engineOf([10, 0, 30, 20]);
  for (const id of [1, 2, 3, 4]) {
    for (const position of [0, 1, 2, 3, 9]) {
      const order = [3, 4, 1].filter((it) => it !== id).toSpliced(position, 0, id);
      for (const offset of [0, 1, 3, 7]) {
        engine.watch('grid', { ...view, held: { id, position }, offset, limit: 2 });
        const rows = order.slice(offset, offset + 2).map((it) => [it, engine.row(it)]);
        expect(engine.results(clock).get('grid')).toMatchObject({ rows, rowCount: 3 });
        expect(order.map((it) => engine.positionOf('grid', it))).toEqual([...order.keys()]);
      }
    }
  }
});

test('a held row that does not match shows its changes, and goes when it is deleted', () => {
  const engine = engineOf([0]);
  engine.watch('grid', { ...view, held: { id: 1, position: 0 } });
  expect(engine.results(clock).get('grid')).toMatchObject({ rowCount: 0, hasExtraRow: true });
  engine.apply({ put: [[1, { c1: -5 }]] });
  expect(engine.results(clock).get('grid')).toMatchObject({ rows: [[1, { c1: -5 }]] });
  engine.apply({ remove: [1] });
  expect(engine.results(clock).get('grid')).toMatchObject({ rows: [] });
});
