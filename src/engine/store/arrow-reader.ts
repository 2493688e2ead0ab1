// Reads rows in the format of docs/development/snapshots.md.
import { tableFromIPC, type Batch } from '@uwdata/flechette';
import type { Slots } from '../arrays.ts';
import type { Dictionary } from './dictionary.ts';
import { NONE } from './interner.ts';
import type { RowStore } from './row-store.ts';
import type { Vector } from './vector.ts';

/** Each row's id less that of the row before it, which compresses to almost nothing. */
export const ID_STEP = 'id_step';

type Cells = Batch<unknown> & { dictionary?: { data: readonly Batch<unknown>[] } };

/** Puts the rows of an Arrow IPC stream, and returns how many. Unknown columns are ignored. */
export function putArrowRows(store: RowStore, bytes: Uint8Array): number {
  const table = tableFromIPC(bytes);
  const steps = table.getChild(ID_STEP).toArray() as ArrayLike<number>;
  const slots = new Uint32Array(steps.length);
  for (let row = 0, id = 0; row < steps.length; row++)
    slots[row] = store.addBlank((id += steps[row]!));

  for (const [id, vector] of store.vectors) {
    vector.reserve(store.ids.end);
    if (!table.names.includes(id)) continue;
    let start = 0;
    for (const cells of table.getChild(id).data) {
      fill(vector, slots.subarray(start, (start += cells.length)), cells);
    }
  }
  return slots.length;
}

function fill({ values, dictionary }: Vector, slots: Slots, cells: Cells): void {
  if (!dictionary) fillNumbers(values, slots, cells);
  else if (cells.dictionary) fillCodedTexts(values, dictionary, slots, cells);
  else fillTexts(values, dictionary, slots, cells);
}

/** Arrow gives times as milliseconds, as a vector holds them. */
function fillNumbers(values: Vector['values'], slots: Slots, cells: Cells): void {
  const numbers = cells.slice(0, cells.length) as ArrayLike<number | boolean | null>;
  for (let row = 0; row < slots.length; row++) {
    const number = numbers[row];
    if (number !== null) values[slots[row]!] = Number(number);
  }
}

function fillTexts(values: Vector['values'], texts: Dictionary, slots: Slots, cells: Cells): void {
  for (let row = 0; row < slots.length; row++) {
    if (hasCell(cells, row)) values[slots[row]!] = intern(texts, cells, row);
  }
}

function fillCodedTexts(
  values: Vector['values'],
  texts: Dictionary,
  slots: Slots,
  cells: Cells,
): void {
  const entries = cells.dictionary!.data[0]!;
  const places = cells.values as ArrayLike<number>;
  const codes = new Int32Array(entries.length).fill(NONE);
  for (let row = 0; row < slots.length; row++) {
    if (!hasCell(cells, row)) continue;
    const place = places[row]!;
    if (codes[place] === NONE) codes[place] = intern(texts, entries, place);
    else texts.retain(codes[place]!);
    values[slots[row]!] = codes[place]!;
  }
}

function hasCell(cells: Cells, row: number): boolean {
  return cells.nullCount === 0 || cells.isValid(row);
}

/** As bytes, since both keep UTF-8. */
function intern(texts: Dictionary, { values, offsets }: Cells, place: number): number {
  const ends = offsets as Int32Array;
  return texts.internBytes(values as Uint8Array, ends[place]!, ends[place + 1]!);
}
