// Reads rows in the format of docs/development/snapshots.md.
import { tableFromIPC, type Batch } from '@uwdata/flechette';
import { DAY } from '../../model/zone.ts';
import type { Slots } from '../arrays.ts';
import type { Dictionary } from './dictionary.ts';
import type { RowStore } from './row-store.ts';
import type { Vector } from './vector.ts';

/** Each row's id less that of the row before it, which compresses to almost nothing. */
export const ID_STEP = 'id_step';

type Cells = Batch<unknown> & { dictionary?: { data: readonly Batch<unknown>[] } };

/** Puts the rows of an Arrow IPC stream, and returns how many. Unknown columns are ignored. */
export function putArrowRows(store: RowStore, bytes: Uint8Array): number {
  const table = tableFromIPC(bytes);
  const slots = addRows(store, table.getChild(ID_STEP).toArray() as ArrayLike<number>);
  for (const [id, vector] of store.vectors) {
    vector.reserve(store.ids.end);
    if (!table.names.includes(id)) continue;
    let start = 0;
    for (const cells of table.getChild(id).data) {
      fill(vector, slots.subarray(start, (start += cells.length)), cells);
    }
  }
  store.reserveKeys();
  return slots.length;
}

function addRows(store: RowStore, steps: ArrayLike<number>): Slots {
  const slots = new Uint32Array(steps.length);
  for (let row = 0, id = 0; row < steps.length; row++)
    slots[row] = store.addBlank((id += steps[row]!));
  return slots;
}

// Each kind of cell has a loop of its own. One loop for all is compiled anew for each, and badly.
function fill({ type, values, dictionary }: Vector, slots: Slots, cells: Cells): void {
  if (dictionary) (cells.dictionary ? fillCodedTexts : fillTexts)(values, dictionary, slots, cells);
  else if (type === 'boolean') fillBooleans(values, slots, cells);
  else if (type === 'datetime') fillTimes(values, slots, cells);
  else fillNumbers(values, slots, cells, type === 'date' ? DAY : 1);
}

function fillNumbers(values: Vector['values'], slots: Slots, cells: Cells, unit: number): void {
  const numbers = cells.values as ArrayLike<number>;
  const present = presenceOf(cells);
  for (let row = 0; row < slots.length; row++) {
    if (!present || bitAt(present, row)) values[slots[row]!] = numbers[row]! * unit;
  }
}

function fillBooleans(values: Vector['values'], slots: Slots, cells: Cells): void {
  const bits = cells.values as Uint8Array;
  const present = presenceOf(cells);
  for (let row = 0; row < slots.length; row++) {
    if (!present || bitAt(present, row)) values[slots[row]!] = bitAt(bits, row);
  }
}

function fillTimes(values: Vector['values'], slots: Slots, cells: Cells): void {
  const times = cells.values as BigInt64Array;
  const present = presenceOf(cells);
  for (let row = 0; row < slots.length; row++) {
    if (!present || bitAt(present, row)) values[slots[row]!] = Number(times[row]);
  }
}

/** As bytes, since both keep UTF-8. */
function fillTexts(values: Vector['values'], texts: Dictionary, slots: Slots, cells: Cells): void {
  const [bytes, ends] = [cells.values as Uint8Array, cells.offsets as Int32Array];
  const present = presenceOf(cells);
  for (let row = 0; row < slots.length; row++) {
    if (!present || bitAt(present, row))
      values[slots[row]!] = texts.internBytes(bytes, ends[row]!, ends[row + 1]!);
  }
}

function fillCodedTexts(
  values: Vector['values'],
  texts: Dictionary,
  slots: Slots,
  cells: Cells,
): void {
  const entries = cells.dictionary!.data[0]!;
  const [bytes, ends] = [entries.values as Uint8Array, entries.offsets as Int32Array];
  const places = cells.values as ArrayLike<number>;
  const present = presenceOf(cells);
  const codes = new Int32Array(entries.length);
  const uses = new Uint32Array(entries.length);
  for (let row = 0; row < slots.length; row++) {
    if (present && !bitAt(present, row)) continue;
    const place = places[row]!;
    if (uses[place]!++ === 0)
      codes[place] = texts.internBytes(bytes, ends[place]!, ends[place + 1]!);
    values[slots[row]!] = codes[place]!;
  }
  uses.forEach((count, place) => count > 1 && texts.retain(codes[place]!, count - 1));
}

/** A bit for each cell that is not blank. Absent if none is. */
function presenceOf({ nullCount, validity }: Cells): Uint8Array | undefined {
  return nullCount > 0 ? validity : undefined;
}

function bitAt(bits: Uint8Array, index: number): number {
  return (bits[index >> 3]! >> (index & 7)) & 1;
}
