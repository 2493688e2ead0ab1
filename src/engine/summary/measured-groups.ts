import type { Span } from '../../model/period.ts';
import type { Measure } from '../../model/query.ts';
import type { Cell } from '../../model/row.ts';
import { upTo, type Slots } from '../arrays.ts';
import { gather, tally } from '../passes.ts';
import type { Scope } from '../scope.ts';
import { NONE } from '../store/interner.ts';
import { NumberIndex } from '../store/number-index.ts';
import type { Vector } from '../store/vector.ts';
import { Aggregates, type Batch } from './aggregates.ts';
import { createGauge, type Gauge, type GaugeHost } from './measures.ts';

const REMEMBERED_CELLS = 4096;
const FEWEST_REPEATS = 16;

/** Measures rows by group. A group is the index of its key, and exists while it has rows. */
export class MeasuredGroups {
  readonly groups = new NumberIndex();
  readonly gauges: Gauge[];
  /** Told of the groups that a batch touches, while the rows that leave are still stored. */
  onTouch: ((groups: Uint32Array) => void) | undefined;
  protected readonly keyOf: (slot: number) => number;
  readonly #measures: Measure[];
  readonly aggregates = new Aggregates();
  /** Those of the groups that no row has touched since they were last read. */
  #values: (Cell[] | undefined)[] = [];

  /** `keyOf` never gives NaN. */
  constructor(keyOf: (slot: number) => number, measures: Measure[], scope: Scope) {
    this.keyOf = keyOf;
    this.#measures = measures;
    const host: GaugeHost = {
      keyOf,
      keyAt: (group) => this.groups.keyAt(group),
      rowCount: (group) => this.groups.uses(group),
      maintain: (name, create) => this.aggregates.maintain(name, create),
    };
    this.gauges = measures.map((measure) => createGauge(measure, host, scope));
  }

  groupOf(slot: number): number {
    return this.groups.find(this.keyOf(slot));
  }

  add(slots: Slots): void {
    const groups = this.enter(slots);
    this.#update({ slots, groups, groupEnd: this.groups.end, sign: 1 });
  }

  remove(slots: Slots): void {
    const groups = new Uint32Array(slots.length);
    for (let index = 0; index < slots.length; index++) groups[index] = this.groupOf(slots[index]!);
    this.#update({ slots, groups, groupEnd: this.groups.end, sign: -1 });
    for (const group of groups) this.groups.release(group);
  }

  /** One value per measure. `NONE` stands for a group with no rows. */
  values(group: number): Cell[] {
    if (group === NONE) {
      return this.#measures.map(({ op }) => (op === 'count' || op === 'distinct' ? 0 : null));
    }
    return (this.#values[group] ??= this.#measure(group));
  }

  /** Counts each row into its group, and gives the groups. */
  protected enter(slots: Slots): Uint32Array {
    const groups = new Uint32Array(slots.length);
    for (let index = 0; index < slots.length; index++) {
      groups[index] = this.groups.intern(this.keyOf(slots[index]!));
    }
    return groups;
  }

  #measure(group: number): Cell[] {
    return this.gauges.map(({ read, vector }) => {
      const value = read(group);
      if (vector) return vector.decode(value);
      return Number.isNaN(value) ? null : value;
    });
  }

  #update(batch: Batch): void {
    if (batch.groups.length >= this.#values.length) this.#values = [];
    else for (const group of batch.groups) this.#values[group] &&= undefined;
    this.onTouch?.(batch.groups);
    this.aggregates.update(batch);
  }
}

/** Measures all its rows as one group. */
export class Totals extends MeasuredGroups {
  constructor(measures: Measure[], scope: Scope) {
    super(() => 0, measures, scope);
  }

  get rowCount(): number {
    return this.groups.size === 0 ? 0 : this.groups.uses(this.groups.find(0));
  }

  /** Adds its first rows, which `finer` holds too, and no others. */
  start(slots: Slots, finer: MeasuredGroups | undefined): void {
    if (!finer) return this.add(slots);
    const batch: Batch = { slots, groups: this.enter(slots), groupEnd: this.groups.end, sign: 1 };
    this.aggregates.totalUp(batch, finer.aggregates);
  }

  totals(): Cell[] {
    return this.values(this.groups.find(0));
  }

  protected override enter({ length }: Slots): Uint32Array {
    const groups = new Uint32Array(length);
    const group = length === 0 ? 0 : this.groups.retain(this.groups.intern(0), length - 1);
    return group === 0 ? groups : groups.fill(group);
  }
}

/** Groups whose keys follow from one column. Its cells repeat, so a large batch looks each up once. */
export class CellGroups extends MeasuredGroups {
  readonly #vector: Vector;
  readonly #keyOfValue: (value: number) => number;
  readonly #range: () => Span | undefined;
  readonly #allRows: { size: number };

  /** `range` holds every value, if they are whole steps from its start. */
  constructor(
    vector: Vector,
    keyOfValue: (value: number) => number,
    range: () => Span | undefined,
    measures: Measure[],
    scope: Scope,
  ) {
    super((slot) => keyOfValue(vector.at(slot)), measures, scope);
    this.#vector = vector;
    this.#keyOfValue = keyOfValue;
    this.#range = range;
    this.#allRows = scope.columnSet.store.ids;
  }

  protected override enter(slots: Slots): Uint32Array {
    if (slots.length < REMEMBERED_CELLS) return super.enter(slots);
    const { start, end } = this.#range() ?? { start: 0, end: Infinity };
    const count = Math.ceil((end - start) / this.#vector.step);
    return count > 0 && count <= slots.length / FEWEST_REPEATS
      ? this.#enterByTable(slots, start, count)
      : this.#enterRemembering(slots);
  }

  /** For texts and days, which can be numbered: it opens every group that there could be. */
  #enterByTable(slots: Slots, least: number, count: number): Uint32Array {
    const { values, step, key } = this.#vector;
    const opened = Int32Array.from({ length: count + 1 }, (_, place) =>
      this.groups.intern(this.#keyOfValue(place === 0 ? NaN : least + (place - 1) * step)),
    );
    // Cells that are kept by a key are looked up once for each of its texts, and rows then by that.
    const table = key ? gather(opened, values, upTo(values.length), least, step) : opened;
    const groups = key
      ? gather(table, key.values, slots)
      : gather(table, values, slots, least, step);
    const { dictionary } = key ?? this.#vector;
    const filled = dictionary?.indexes().reduce((sum, code) => sum + dictionary.uses(code), 0);
    if (dictionary && filled === slots.length && filled === this.#allRows.size) {
      // Of every row, the dictionary has counted the texts already.
      for (const code of dictionary.indexes())
        this.groups.retain(table[code + 1]!, dictionary.uses(code));
    } else {
      tally(groups, this.groups.end).forEach((rows, group) => this.groups.retain(group, rows));
    }
    for (const group of opened) this.groups.release(group);
    return new Uint32Array(groups.buffer);
  }

  #enterRemembering(slots: Slots): Uint32Array {
    const { values, step } = this.#vector;
    const places = this.#vector.placesOf(slots);
    const groups = new Uint32Array(slots.length);
    const seenValues = new Float64Array(REMEMBERED_CELLS).fill(NaN);
    const seenGroups = new Uint32Array(REMEMBERED_CELLS);
    for (let index = 0; index < slots.length; index++) {
      const value = values[places[index]!]!;
      const entry = (value / step) & (REMEMBERED_CELLS - 1);
      if (seenValues[entry] === value) {
        groups[index] = this.groups.retain(seenGroups[entry]!);
      } else {
        seenValues[entry] = value;
        groups[index] = seenGroups[entry] = this.groups.intern(this.keyOf(slots[index]!));
      }
    }
    return groups;
  }
}
