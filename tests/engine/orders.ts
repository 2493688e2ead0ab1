import { DatasetEngine } from '../../src/engine/dataset-engine.ts';

export const COLUMNS = [
  { id: 'key', name: 'Order', type: 'text' },
  { id: 'region', name: 'Region', type: 'text' },
  { id: 'amount', name: 'Amount', type: 'number' },
  { id: 'units', name: 'Units', type: 'number' },
  { id: 'paid', name: 'Paid', type: 'boolean' },
  { id: 'day', name: 'Day', type: 'date' },
  { id: 'at', name: 'Placed at', type: 'datetime' },
];

export const COUNT = { op: 'count' };
export const SUM = { op: 'sum', column: 'amount' };

export function clockAt(time, timeZone = 'UTC', weekStart = 1) {
  return { now: Date.parse(time), timeZone, weekStart };
}

export const CLOCK = clockAt('2026-03-12T14:30:20Z');

/** Numbers the rows from 1. */
export function engineWith(rows, computed = []) {
  const engine = new DatasetEngine([...COLUMNS, ...computed]);
  engine.apply({ put: rows.map((cells, index) => [index + 1, cells]) });
  return engine;
}

export function summary(parts = {}) {
  return { kind: 'summary', measures: [COUNT], groupBy: [], ...parts };
}

export function rowsQuery(parts = {}) {
  return { kind: 'rows', offset: 0, limit: 100, ...parts };
}

export function idsOf(result) {
  return result.rows.map(([id]) => id);
}

export function marksOf(result) {
  return result.marks.map(({ key, other, values }) => [other ? 'Other' : key, ...values]);
}
