import type { ColumnType } from '../../model/column.ts';
import type { Cell } from '../../model/row.ts';
import { DAY } from '../../model/zone.ts';
import { withRoom, type Slots } from '../arrays.ts';
import { Dictionary, type DictionaryState } from './dictionary.ts';
import { dateCell, datetimeCell, parseDateCell, parseTimeCell } from './time-cells.ts';

export const BLANK = NaN;

export interface VectorState {
  values: Float32Array | Float64Array;
  dictionary?: DictionaryState;
}

/**
 * One column's cells by slot, each as a number: itself, 0 or 1, milliseconds since the epoch, or a
 * dictionary code. Codes and booleans are floats too, so that a blank is NaN in every type.
 */
export class Vector {
  readonly type: ColumnType;
  readonly dictionary: Dictionary | undefined;
  /** A day for dates, which sort and hash faster as small whole numbers. Otherwise 1. */
  readonly step: number;
  /** Set if the cells follow from a column of text, and so are kept once for each of its texts. */
  readonly key: Vector | undefined;
  /**
   * By place: a row's slot, or with a `key` one more than the code of its text there, and 0 for a
   * blank. Replaced as the vector grows: hold it no longer than one pass.
   */
  values: Float32Array | Float64Array;

  constructor(type: ColumnType, length: number, key?: Vector) {
    this.type = type;
    this.key = key;
    this.dictionary = type === 'text' ? new Dictionary() : undefined;
    this.step = type === 'date' ? DAY : 1;
    const Values = type === 'text' || type === 'boolean' ? Float32Array : Float64Array;
    this.values = new Values(length).fill(BLANK);
  }

  reserve(slotCount: number): void {
    const length = this.key ? this.key.dictionary!.end + 1 : slotCount;
    this.values = withRoom(this.values, length, BLANK);
  }

  placeOf(slot: number): number {
    return this.key ? (this.key.values[slot]! + 1) | 0 : slot;
  }

  placesOf(slots: Slots): Uint32Array {
    return this.key ? slots.map((slot) => this.placeOf(slot)) : slots;
  }

  at(slot: number): number {
    return this.values[this.placeOf(slot)]!;
  }

  cellAt(slot: number): Cell {
    return this.decode(this.at(slot));
  }

  /** A cell of another type is stored as a blank. */
  setCell(place: number, cell: Cell | undefined): void {
    if (!this.dictionary) {
      this.values[place] = this.encode(cell);
      return;
    }
    // Interning first lets an unchanged text keep its code.
    const old = this.values[place]!;
    this.values[place] = typeof cell === 'string' ? this.dictionary.intern(cell) : BLANK;
    if (!Number.isNaN(old)) this.dictionary.release(old);
  }

  /** For every type but text, whose codes only the dictionary can give. */
  encode(cell: Cell | undefined): number {
    switch (this.type) {
      case 'number':
        // Adding 0 turns -0 into 0, so that the two are one key.
        return typeof cell === 'number' && Number.isFinite(cell) ? cell + 0 : BLANK;
      case 'boolean':
        return typeof cell === 'boolean' ? Number(cell) : BLANK;
      case 'date':
        return parseDateCell(cell);
      case 'datetime':
        return parseTimeCell(cell);
      case 'text':
        return BLANK;
    }
  }

  decode(value: number): Cell {
    if (Number.isNaN(value)) return null;
    if (this.dictionary) return this.dictionary.text(value);
    if (this.type === 'number') return value;
    if (this.type === 'boolean') return value === 1;
    return this.type === 'date' ? dateCell(value) : datetimeCell(value);
  }

  save(length: number): VectorState {
    return { values: this.values.slice(0, length), dictionary: this.dictionary?.save() };
  }

  load(state: VectorState): void {
    this.values = state.values;
    if (state.dictionary) this.dictionary?.load(state.dictionary);
  }
}
