import type { ColumnId, ColumnType } from '../../model/column.ts';
import { add, divide } from '../../model/decimal.ts';
import type { Filter } from '../../model/filter.ts';
import type { Measure } from '../../model/query.ts';
import { byCell, byRowId } from '../order/sort-key.ts';
import { QUANTITIES, type Scope } from '../scope.ts';
import { every, everything, filterSelector, notBlank } from '../selector.ts';
import type { Vector } from '../store/vector.ts';
import {
  Counts,
  DistinctCounts,
  FilteredAggregates,
  OrderedGroups,
  Sums,
  type Aggregate,
  type Partition,
} from './aggregates.ts';
import { formulaGauge } from './formula-gauge.ts';

/** Reads one measure of a group. */
export interface Gauge {
  /** NaN for a blank. */
  read: (group: number) => number;
  /** Set if the value is one of this column's rather than a plain number. */
  vector?: Vector;
}

export interface GaugeHost extends Partition {
  rowCount: (group: number) => number;
  /** Keeps an aggregate up to date. Measures that ask under one name share it. */
  maintain: <T extends Aggregate>(name: string, create: () => T) => T;
}

export function createGauge(measure: Measure, host: GaugeHost, scope: Scope): Gauge {
  const { filter } = measure;
  return calculation(measure, filter ? filteredHost(filter, host, scope) : host, scope);
}

/** A host whose aggregates hear only of the rows that meet a filter. */
function filteredHost(filter: Filter, host: GaugeHost, scope: Scope): GaugeHost {
  const select = filterSelector(filter, scope);
  const part = host.maintain(
    `where ${JSON.stringify(filter)}`,
    () => new FilteredAggregates(select),
  );
  const counts = part.maintain('rows', () => new Counts(everything, scope.columnSet.gathered));
  return {
    ...host,
    rowCount: (group) => counts.count(group),
    maintain: (name, create) => part.maintain(name, create),
  };
}

function calculation(measure: Measure, host: GaugeHost, scope: Scope): Gauge {
  const { gathered } = scope.columnSet;
  const sumsOf = (column: ColumnId): Sums => {
    const vector = scope.vector(column, ['number']);
    return host.maintain(
      `sums ${column}`,
      () => new Sums(gathered?.sumsOf(column) ?? vector, host.rowCount),
    );
  };

  /** The value of `column` a fraction of the way through the rows, in the order of `by`. */
  const quantile = (fraction: number, column: ColumnId, by?: ColumnId, types?: ColumnType[]) => {
    const vector = scope.vector(column, types);
    const order = by === undefined ? [] : [scope.vector(by)];
    const select = every([...new Set([vector, ...order])].map(notBlank));
    const keys = [...order.map((it) => byCell(it)), byRowId(scope.columnSet.store)];
    const rows = host.maintain(`rows ${column} ${by}`, () => new OrderedGroups(select, keys, host));
    return { read: (group: number) => rows.quantile(group, fraction, vector), vector };
  };

  switch (measure.op) {
    case 'count':
      return { read: host.rowCount };
    case 'distinct': {
      const vector = scope.vector(measure.column);
      const values = host.maintain(`distinct ${measure.column}`, () => new DistinctCounts(vector));
      return { read: (group) => values.count(group) };
    }
    case 'share': {
      const select = filterSelector(measure.where, scope);
      const met = host.maintain(
        `share ${JSON.stringify(measure.where)}`,
        () => new Counts(select, gathered),
      );
      return { read: (group) => met.count(group) / host.rowCount(group) };
    }
    case 'sum': {
      const sums = sumsOf(measure.column);
      return { read: (group) => finite(sums.sum(group)) };
    }
    case 'mean': {
      const sums = sumsOf(measure.column);
      return { read: (group) => finite(divide(sums.sum(group), sums.count(group))) };
    }
    case 'ratio': {
      const [above, below] = [sumsOf(measure.column), sumsOf(measure.per)];
      return { read: (group) => finite(divide(above.sum(group), below.sum(group))) };
    }
    case 'min':
      return quantile(0, measure.column, measure.column, QUANTITIES);
    case 'max':
      return quantile(1, measure.column, measure.column, QUANTITIES);
    case 'median':
      return quantile(0.5, measure.column, measure.column, ['number']);
    case 'percentile':
      return quantile(
        Math.min(Math.max(divide(measure.percent, 100), 0), 1),
        measure.column,
        measure.column,
        ['number'],
      );
    case 'latest':
      return measure.ties && measure.by
        ? closingGauge(measure.column, measure.by, measure.ties, host, scope)
        : quantile(1, measure.column, measure.by);
    case 'formula': {
      const inputs = (measure.inputs ?? []).map(
        (it) => [it, createGauge(it, host, scope)] as const,
      );
      return formulaGauge(measure.formula, inputs, scope);
    }
    case 'metric':
      throw new Error('A metric must be filled in before the engine is asked.');
  }
}

/** The value at the latest time in a history, which may have a row for each group at each time. */
function closingGauge(
  column: ColumnId,
  by: ColumnId,
  ties: Measure['ties'],
  host: GaugeHost,
  scope: Scope,
): Gauge {
  const [vector, times] = [scope.vector(column, ['number']), scope.vector(by)];
  const keys = [byCell(times), byRowId(scope.columnSet.store)];
  const rows = host.maintain(`times ${by}`, () => new OrderedGroups(notBlank(times), keys, host));
  return {
    read(group) {
      const last = rows.lastRows(group, times).map((slot) => vector.at(slot));
      const values = last.filter((value) => !Number.isNaN(value));
      if (values.length === 0 || (ties === 'blank' && values.length > 1)) return NaN;
      return finite(values.reduce(add));
    },
  };
}

function finite(value: number): number {
  return Number.isFinite(value) ? value + 0 : NaN;
}
