// Writes a store's rows in the format of docs/development/snapshots.md.
import * as arrow from '@uwdata/flechette';
import type { Slots } from '../arrays.ts';
import { ID_STEP } from './arrow-reader.ts';
import type { RowStore } from './row-store.ts';
import type { Vector } from './vector.ts';

const PART_ROWS = 65_536;
const PART_BYTES = 4_000_000;
const CELL_BYTES = 8;
/** A dictionary pays once its texts are each in this many rows. */
const ROWS_PER_TEXT = 4;

/** Each is a whole Arrow IPC stream. They are made as they are asked for. */
export function* arrowParts(store: RowStore): Generator<Uint8Array> {
  for (const slots of inParts(store)) {
    const ids = Array.from(slots, (slot) => store.ids.keyAt(slot));
    const steps = ids.map((id, row) => id - (ids[row - 1] ?? 0));
    const columns = [...store.vectors].map(
      ([id, vector]) => [id, columnOf(vector, slots)] as const,
    );
    const table = arrow.tableFromColumns({
      [ID_STEP]: arrow.columnFromArray(steps, narrowestType(steps)),
      ...Object.fromEntries(columns),
    });
    yield arrow.tableToIPC(table, { format: 'stream' })!;
  }
}

function* inParts(store: RowStore): Generator<Slots> {
  const slots = store.ids.indexes();
  const texts = [...store.vectors.values()].filter(({ dictionary }) => dictionary);
  for (let [start, end] = [0, 0]; start < slots.length; start = end) {
    const limit = Math.min(start + PART_ROWS, slots.length);
    for (let bytes = 0; end < limit && bytes < PART_BYTES; end++) {
      bytes += CELL_BYTES * (store.vectors.size - texts.length);
      for (const { dictionary, values } of texts) {
        const code = values[slots[end]!]!;
        bytes += Number.isNaN(code) ? 1 : 1 + dictionary!.lengths[code]!;
      }
    }
    yield slots.subarray(start, end);
  }
}

function columnOf(vector: Vector, slots: Slots): arrow.Column<unknown> {
  const isTime = vector.type === 'date' || vector.type === 'datetime';
  const cells: unknown[] = [];
  for (const slot of slots) {
    const value = vector.values[slot]!;
    cells.push(isTime && !Number.isNaN(value) ? value : vector.decode(value));
  }
  return arrow.columnFromArray(cells, typeOf(vector, cells, slots));
}

function typeOf(vector: Vector, cells: unknown[], slots: Slots): arrow.DataType {
  switch (vector.type) {
    case 'number':
      return narrowestType(cells as (number | null)[]);
    case 'boolean':
      return arrow.bool();
    case 'date':
      return arrow.dateDay();
    case 'datetime':
      return arrow.timestamp(arrow.TimeUnit.MILLISECOND, 'UTC');
    case 'text': {
      const codes = new Set<number>();
      for (const slot of slots) codes.add(vector.values[slot]!);
      if (codes.size * ROWS_PER_TEXT > slots.length) return arrow.utf8();
      return arrow.dictionary(arrow.utf8(), codes.size < 2 ** 7 ? arrow.int8() : arrow.int16());
    }
  }
}

function narrowestType(numbers: (number | null)[]): arrow.DataType {
  const fitsIn = (bits: number): boolean =>
    numbers.every((it) => it === null || (Number.isInteger(it) && Math.abs(it) < 2 ** (bits - 1)));
  const bits = ([8, 16, 32] as const).find(fitsIn);
  return bits ? arrow.int(bits) : arrow.float64();
}
