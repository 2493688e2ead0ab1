import { add, modulo, multiply, subtract } from '../../model/decimal.ts';
import { withRoom, type Slots } from '../arrays.ts';
import type { SortKey } from '../order/sort-key.ts';
import { SortedList } from '../order/sorted-list.ts';
import type { Gathered } from '../scope.ts';
import type { Selector } from '../selector.ts';
import { NumberIndex } from '../store/number-index.ts';
import type { Vector } from '../store/vector.ts';
import { ExactSums } from './exact-sums.ts';

/** More than there can be rows, so that two indexes pack into one exact number. */
export const INDEX_LIMIT = 2 ** 26;

/** Rows that arrive (`sign` 1) or leave (-1), with the group of each. */
export interface Batch {
  slots: Slots;
  groups: Uint32Array;
  /** Every group's index is below this. */
  groupEnd: number;
  sign: 1 | -1;
}

/** Some figures per group, kept up to date from batches. */
export interface Aggregate {
  update(batch: Batch): void;
  /** Takes as its one group all that another holds in several, which spares a pass over the rows. */
  absorb?(finer: this): void;
}

/** Several aggregates, kept up together. */
export class Aggregates implements Aggregate {
  readonly #byName = new Map<string, Aggregate>();

  /** Those who ask under one name share one. */
  maintain<T extends Aggregate>(name: string, create: () => T): T {
    if (!this.#byName.has(name)) this.#byName.set(name, create());
    return this.#byName.get(name) as T;
  }

  update(batch: Batch): void {
    for (const aggregate of this.#byName.values()) aggregate.update(batch);
  }

  /** The same for a first batch of one group, whose rows `finer` has already measured in several. */
  totalUp(batch: Batch, finer: Aggregates): void {
    for (const [name, aggregate] of this.#byName) {
      if (aggregate.absorb) aggregate.absorb(finer.#byName.get(name)!);
      else aggregate.update(batch);
    }
  }
}

/** The same for only the rows that a selector keeps. */
export class FilteredAggregates extends Aggregates {
  readonly #select: Selector;

  constructor(select: Selector) {
    super();
    this.#select = select;
  }

  override update(batch: Batch): void {
    const slots = this.#select(batch.slots);
    const groups = new Uint32Array(slots.length);
    for (let index = 0, next = 0; next < slots.length; index++) {
      if (batch.slots[index] === slots[next]) groups[next++] = batch.groups[index]!;
    }
    super.update({ ...batch, slots, groups });
  }
}

/** How many of each group's rows a selector keeps. */
export class Counts implements Aggregate {
  readonly #select: Selector;
  readonly #gathered: Gathered | undefined;
  #counts = new Uint32Array(0);

  constructor(select: Selector, gathered?: Gathered) {
    this.#select = select;
    this.#gathered = gathered;
  }

  count(group: number): number {
    return this.#counts[group]!;
  }

  update(batch: Batch): void {
    this.countIn(batch);
  }

  /** Gives the rows counted. */
  protected countIn({ slots, groups, groupEnd, sign }: Batch): Slots {
    const counts = (this.#counts = withRoom(this.#counts, groupEnd));
    const selected = this.#select(slots);
    for (let index = 0, next = 0; next < selected.length; index++) {
      if (slots[index] !== selected[next]) continue;
      counts[groups[index]!]! += sign * (this.#gathered?.rowsIn(slots[index]!) ?? 1);
      next++;
    }
    return selected;
  }
}

export class Sums implements Aggregate {
  /** A value for each row, or the sums of each of a rollup's cells. */
  readonly #source: Vector | Sums;
  readonly #sums = new ExactSums();
  readonly #rowCount: (group: number) => number;
  #blanks = new Uint32Array(0);

  constructor(source: Vector | Sums, rowCount: (group: number) => number) {
    this.#rowCount = rowCount;
    this.#source = source;
  }

  count(group: number): number {
    return this.#rowCount(group) - this.#blanks[group]!;
  }

  /** NaN if the group has no values. */
  sum(group: number): number {
    return this.count(group) > 0 ? this.#sums.get(group) : NaN;
  }

  update(batch: Batch): void {
    this.#reserve(batch.groupEnd);
    const source = this.#source;
    if (!(source instanceof Sums)) {
      const placed = source.key ? { ...batch, slots: source.placesOf(batch.slots) } : batch;
      return this.#sums.update(placed, source.values, this.#blanks);
    }
    batch.slots.forEach((cell, index) => this.#merge(batch.groups[index]!, source, cell));
  }

  absorb(finer: Sums): void {
    this.#reserve(1);
    for (let group = 0; group < finer.#blanks.length; group++) this.#merge(0, finer, group);
  }

  #reserve(groupCount: number): void {
    if (groupCount <= this.#blanks.length) return;
    this.#blanks = withRoom(this.#blanks, groupCount);
    this.#sums.reserve(this.#blanks.length);
  }

  #merge(group: number, other: Sums, part: number): void {
    this.#blanks[group]! += other.#blanks[part]!;
    this.#sums.merge(group, other.#sums, part);
  }
}

export class DistinctCounts implements Aggregate {
  readonly #vector: Vector;
  /** Makes values small enough to pack. A dictionary's codes are that already. */
  readonly #values: NumberIndex | undefined;
  readonly #pairs = new NumberIndex();
  #counts = new Uint32Array(0);

  constructor(vector: Vector) {
    this.#vector = vector;
    this.#values = vector.dictionary ? undefined : new NumberIndex();
  }

  count(group: number): number {
    return this.#counts[group]!;
  }

  update({ slots, groups, groupEnd, sign }: Batch): void {
    const vector = this.#vector;
    this.#counts = withRoom(this.#counts, groupEnd);
    for (let index = 0; index < slots.length; index++) {
      const value = vector.at(slots[index]!);
      if (Number.isNaN(value)) continue;
      if (sign > 0) this.#add(groups[index]!, value);
      else this.#remove(groups[index]!, value);
    }
  }

  #add(group: number, value: number): void {
    const code = this.#values?.intern(value) ?? value;
    const pair = this.#pairs.intern(group * INDEX_LIMIT + code);
    if (this.#pairs.uses(pair) === 1) this.#counts[group]!++;
  }

  #remove(group: number, value: number): void {
    const code = this.#values?.find(value) ?? value;
    if (this.#pairs.release(this.#pairs.find(group * INDEX_LIMIT + code))) this.#counts[group]!--;
    this.#values?.release(code);
  }
}

/** How rows fall into groups. */
export interface Partition {
  keyOf: (slot: number) => number;
  keyAt: (group: number) => number;
}

/** Each group's rows in order. All groups share one list, so a group costs nothing by itself. */
export class OrderedGroups extends Counts {
  readonly #partition: Partition;
  readonly #list: SortedList;

  constructor(select: Selector, keys: SortKey[], partition: Partition) {
    super(select);
    this.#partition = partition;
    this.#list = new SortedList([{ read: partition.keyOf }, ...keys]);
  }

  override update(batch: Batch): void {
    const selected = this.countIn(batch);
    if (batch.sign > 0) this.#list.add(selected);
    else this.#list.remove(selected);
  }

  /** The value a fraction of the way through a group, interpolated; NaN if it has no rows. */
  quantile(group: number, fraction: number, vector: Vector): number {
    const count = this.count(group);
    if (count === 0) return NaN;
    const start = this.#startOf(group);
    const position = multiply(fraction, count - 1);
    const below = vector.at(this.#list.at(start + Math.floor(position)));
    if (Number.isInteger(position)) return below;
    const above = vector.at(this.#list.at(start + Math.ceil(position)));
    return add(below, multiply(subtract(above, below), modulo(position, 1)));
  }

  /** A group's last rows, as far back as they have the same value in `order`. */
  lastRows(group: number, order: Vector): number[] {
    const start = this.#startOf(group);
    const rows: number[] = [];
    for (let position = start + this.count(group) - 1; position >= start; position--) {
      const slot = this.#list.at(position);
      if (order.at(slot) !== order.at(rows[0] ?? slot)) break;
      rows.push(slot);
    }
    return rows;
  }

  #startOf(group: number): number {
    const { keyOf, keyAt } = this.#partition;
    const key = keyAt(group);
    return this.#list.firstPosition((slot) => keyOf(slot) >= key);
  }
}
