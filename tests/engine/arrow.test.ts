import { tableFromIPC } from '@uwdata/flechette';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { putArrowRows } from '../../src/engine/store/arrow-reader.ts';
import { arrowParts } from '../../src/engine/store/arrow-writer.ts';
import { readCells, RowStore } from '../../src/engine/store/row-store.ts';

const TYPES = ['text', 'number', 'boolean', 'date', 'datetime'];
const COLUMNS = TYPES.map((type) => ({ id: type, name: type, type }));

function storeOf(rows, columns = COLUMNS) {
  const store = new RowStore();
  store.setColumns(columns);
  store.put(rows);
  return store;
}

function copyOf(store: RowStore, columns = COLUMNS) {
  const copy = storeOf([], columns);
  for (const part of arrowParts(store)) putArrowRows(copy, part);
  return copy;
}

const rowsOf = ({ ids, vectors }: RowStore) =>
  Array.from(ids.indexes(), (slot) => [ids.keyAt(slot), readCells(vectors, slot)]);

const time = fc
  .date({ min: new Date('0000-01-01'), max: new Date('9999-12-31'), noInvalidDate: true })
  .map((date) => date.toISOString());
const texts = [
  fc.string({ unit: 'grapheme', maxLength: 4 }),
  fc.constantFrom('', 'null', '\ufeffa', '__proto__'),
];
const numbers = [
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.maxSafeInteger(),
  ...[7, 15, 31].map((bits) => fc.constantFrom(2 ** bits - 1, 1 - 2 ** bits)),
  ...[7, 15, 31].map((bits) => fc.constantFrom(2 ** bits, -1 - 2 ** bits)),
];
const id = fc.oneof(fc.integer({ min: 1, max: 90 }), fc.integer({ min: 2 ** 50, max: 2 ** 52 }));

test('rows come back as they were, whichever way each column is written', () => {
  const rows = fc
    .tuple(fc.constantFrom(...texts), fc.constantFrom(...numbers))
    .chain(([text, number]) => {
      const cells = { text, number, boolean: fc.boolean(), date: time, datetime: time };
      const row = fc.tuple(id, fc.record(cells, { requiredKeys: [] }));
      return fc.array(row, { maxLength: 70, size: 'max' });
    });
  const property = fc.property(rows, fc.array(id), (put, removed) => {
    const store = storeOf(put);
    store.remove(store.slotsOf(removed));
    const copy = copyOf(store);
    expect(rowsOf(copy)).toEqual(rowsOf(store));

    // Each use of a text must have been counted.
    copy.remove(copy.ids.indexes());
    expect(copy.vectors.get('text')!.dictionary!.size).toBe(0);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['many rows', 70_000, (row) => `${row % 16_000}`, 2],
  ['wide rows', 100, (row) => `${row}`.padEnd(100_000, 'x'), 3],
  ['texts that just outgrow a byte', 1000, (row) => `${row % 129}`, 1],
])('%s are written in bounded parts', (_, length, textOf, parts) => {
  const store = storeOf(Array.from({ length }, (__, row) => [row + 1, { text: textOf(row) }]));
  expect([...arrowParts(store)]).toHaveLength(parts);
  expect(JSON.stringify(rowsOf(copyOf(store))) === JSON.stringify(rowsOf(store))).toBe(true);
});

test('room made for a column that began like a key loses none of its texts', () => {
  const textOf = (row) => (row < 66_000 ? `${row}` : `${row % 2000}`.padEnd(row % 40, 'x'));
  const store = storeOf(
    Array.from({ length: 70_000 }, (_, row) => [row + 1, { text: textOf(row) }]),
  );
  const copy = storeOf([]);
  copy.reserve(70_000);
  for (const part of arrowParts(store)) putArrowRows(copy, part);

  expect(JSON.stringify(rowsOf(copy)) === JSON.stringify(rowsOf(store))).toBe(true);
  const [texts, copied] = [store, copy].map(({ vectors }) => vectors.get('text')!.dictionary!);
  expect([copied.size, copied.find('65999')]).toEqual([texts.size, texts.find('65999')]);
});

test('a reader ignores columns that it lacks, and leaves blank those that the part lacks', () => {
  const store = storeOf([[7, { text: 'a', number: 1 }]], COLUMNS.slice(0, 2));
  expect(rowsOf(copyOf(store, COLUMNS.slice(1)))).toEqual([[7, { number: 1 }]]);
});

test('a part is the Arrow that the manual describes', () => {
  const day = '2026-03-01';
  const cells = {
    text: 'a',
    number: 1.5,
    boolean: true,
    date: day,
    datetime: `${day}T09:30:00.001Z`,
  };
  const [part] = arrowParts(
    storeOf([
      [7, cells],
      [9, {}],
    ]),
  );
  expect(tableFromIPC(part, { useDate: true }).toArray()).toEqual([
    { id_step: 7, ...cells, date: new Date(day), datetime: new Date(cells.datetime) },
    { id_step: 2, ...Object.fromEntries(TYPES.map((type) => [type, null])) },
  ]);
});
