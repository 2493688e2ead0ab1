import type { Measure } from '../../model/query.ts';
import type { Cell } from '../../model/row.ts';
import { mapAlike } from '../alike.ts';
import type { Slots } from '../arrays.ts';
import type { Gathered, Scope } from '../scope.ts';
import { NONE } from '../store/interner.ts';
import { NumberIndex } from '../store/number-index.ts';
import type { Vector } from '../store/vector.ts';
import { Aggregates, type Batch } from './aggregates.ts';
import { createGauge, type Gauge, type GaugeHost } from './measures.ts';

/** How rows fall into groups. */
export interface GroupKey {
  /** Never NaN. */
  keyOf: (slot: number) => number;
  /** All that the key rests on. */
  vectors: Vector[];
}

/** Measures rows by group. A group is the index of its key, and exists while it has rows. */
export class MeasuredGroups {
  readonly groups = new NumberIndex();
  readonly gauges: Gauge[];
  /** Told of the groups that a batch touches, while the rows that leave are still stored. */
  onTouch: ((groups: Uint32Array) => void) | undefined;
  readonly key: GroupKey;
  readonly #gathered: Gathered | undefined;
  readonly #measures: Measure[];
  readonly aggregates = new Aggregates();
  /** Those of the groups that no row has touched since they were last read. */
  #values: (Cell[] | undefined)[] = [];

  constructor(key: GroupKey, measures: Measure[], scope: Scope) {
    this.key = key;
    this.#gathered = scope.columnSet.gathered;
    this.#measures = measures;
    const host: GaugeHost = {
      keyOf: key.keyOf,
      keyAt: (group) => this.groups.keyAt(group),
      rowCount: (group) => this.groups.uses(group),
      maintain: (name, create) => this.aggregates.maintain(name, create),
    };
    this.gauges = measures.map((measure) => createGauge(measure, host, scope));
  }

  groupOf(slot: number): number {
    return this.groups.find(this.key.keyOf(slot));
  }

  add(slots: Slots): void {
    const groups = this.enter(slots);
    this.#update({ slots, groups, groupEnd: this.groups.end, sign: 1 });
  }

  /** For rows only: a rollup's cells never leave. */
  remove(slots: Slots): void {
    const groups = mapAlike(slots, this.key.vectors, (slot) => this.groupOf(slot));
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
    const { keyOf, vectors } = this.key;
    const groups = mapAlike(
      slots,
      vectors,
      (slot) => this.groups.intern(keyOf(slot)),
      (group, others) => this.groups.retain(group, others),
    );
    const gathered = this.#gathered;
    for (let index = 0; gathered && index < slots.length; index++) {
      this.groups.retain(groups[index]!, gathered.rowsIn(slots[index]!) - 1);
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
    super({ keyOf: () => 0, vectors: [] }, measures, scope);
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
}
