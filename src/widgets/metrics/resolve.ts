import { dequal } from 'dequal';
import type { Column, NumberFormat } from '../../model/column.ts';
import type { DateRange, Filter } from '../../model/filter.ts';
import { checkOver } from '../../model/formula/check.ts';
import { columnsOfFormula } from '../../model/formula/references.ts';
import { isAdditive, natureOf, type Nature } from '../../model/measure.ts';
import type { ListedMetric } from '../../model/metric.ts';
import type { Measure } from '../../model/query.ts';
import { findColumn } from '../labels/columns.ts';
import { measureColumns, measureDisplay } from '../questions/measure.ts';
import { formatOfFormula, growthOf, isLinear } from './formula-traits.ts';

export interface MetricFault {
  message: string;
  /** The metric to change. Absent if it is gone, and the widget needs another. */
  metric?: string;
}

const GROWTH: Record<Nature, number> = { total: 1, level: 0, single: NaN };

function bothFilters(a: Filter | undefined, b: Filter | undefined): Filter | undefined {
  return a && b ? { all: [a, b] } : (a ?? b);
}

/** The measures that one is made from, or itself if it is no formula. */
export function leavesOf(measure: Measure): Measure[] {
  return measure.inputs?.length ? measure.inputs.flatMap(leavesOf) : [measure];
}

/** The ranges that some measures bring, each once. */
export function rangesOf(measures: Measure[]): DateRange[] {
  const all = measures.flatMap(leavesOf).flatMap((it) => it.dates?.range ?? []);
  return all.filter((range, index) => all.findIndex((it) => dequal(it, range)) === index);
}

/** A metric's dates hold for all that it is made from, but for a range that is fixed. */
function withDates(measure: Measure, dates: Measure['dates']): Measure {
  const inputs = measure.inputs?.map((input) => withDates(input, dates));
  const { range, isFixed } = measure.dates ?? {};
  const kept = isFixed && range ? { range } : {};
  return { ...measure, ...(inputs && { inputs }), dates: { ...measure.dates, ...dates, ...kept } };
}

/** Fills in the metrics that measures name, and notes the first fault that it meets. */
export class MetricResolver {
  fault: MetricFault | undefined;
  readonly #metrics: readonly ListedMetric[];
  readonly #columns: readonly Column[];
  /** The metrics being filled in, the outermost first. */
  readonly #path: ListedMetric[] = [];

  constructor(metrics: readonly ListedMetric[], columns: readonly Column[]) {
    this.#metrics = metrics;
    this.#columns = columns;
  }

  resolve(stored: Measure): Measure {
    const measure = this.#resolve(stored);
    return measure === stored ? stored : { ...measure, stored };
  }

  #resolve(measure: Measure): Measure {
    if (measure.op === 'metric') return this.#metric(measure);
    return measure.op === 'formula' ? this.#formula(measure) : this.#level(measure);
  }

  /** A history holds the same thing at each time, so its total is that of the latest. */
  #level(measure: Measure): Measure {
    if (measure.op !== 'sum' && measure.op !== 'latest') return measure;
    const { at, addsUp } = findColumn(this.#columns, measure.column).recorded ?? {};
    return at ? { ...measure, op: 'latest', by: at, ties: addsUp ? 'add' : 'blank' } : measure;
  }

  #metric(reference: Measure & { id: string }): Measure {
    const metric = this.#metrics.find(({ id }) => id === reference.id);
    if (!metric || this.#path.includes(metric)) {
      const isElsewhere = this.#path.length === 0 ? ', or that belongs to another dataset' : '';
      this.#fail(
        metric ? 'is computed from itself.' : `uses a metric that was deleted${isElsewhere}.`,
      );
      return reference;
    }
    const { id, name, filter, dateColumn, range } = metric;
    const label = reference.label || name;
    this.#path.push(metric);
    if (!metric.measure) this.#fail('has settings that cannot be read.');
    const inner = metric.measure ? this.#resolve(metric.measure) : reference;
    const own = { ...inner, filter: bothFilters(inner.filter, filter) };
    const isKnown = (column: string): boolean => this.#columns.some((it) => it.id === column);
    if (![...measureColumns(own), ...(dateColumn ? [dateColumn] : [])].every(isKnown)) {
      this.#fail('uses a column that was deleted.');
    }
    this.#path.pop();

    const format = reference.format ?? metric.format ?? inner.format;
    return withDates(
      { ...own, id, label, format, filter: bothFilters(own.filter, reference.filter) },
      { ...(dateColumn && { column: dateColumn }), ...(range && { range }) },
    );
  }

  #formula(measure: Measure & { op: 'formula' }): Measure {
    const named = columnsOfFormula(measure.formula).map((id) => this.#metric({ op: 'metric', id }));
    // One range for both would make this month less last month come to nothing.
    const inputs =
      rangesOf(named).length > 1 ? named.map((it) => withDates(it, { isFixed: true })) : named;
    const values = inputs.map((input) => ({
      id: input.id!,
      name: input.label ?? '',
      ...measureDisplay(input, this.#columns),
    }));
    const checked = checkOver(measure.formula, values);
    if (!checked.ok || checked.type !== 'number') {
      this.#fail(
        `has a formula that ${checked.ok ? 'gives no number.' : `is wrong. ${checked.problem.message}`}`,
      );
      return { ...measure, inputs };
    }
    const formatOf = (id: string): NumberFormat | undefined =>
      values.find((it) => it.id === id)?.format;
    return {
      ...measure,
      inputs,
      addsUp: inputs.every(isAdditive) && isLinear(checked.expression),
      isRate:
        growthOf(
          checked.expression,
          (id) => GROWTH[natureOf(inputs.find((it) => it.id === id)!)],
        ) === 0,
      format: measure.format ?? formatOfFormula(checked.expression, formatOf),
    };
  }

  #fail(predicate: string): void {
    const metric = this.#path.at(-1);
    const subject = metric ? `The metric “${metric.name}”` : 'This widget';
    this.fault ??= { message: `${subject} ${predicate}`, metric: metric?.id };
  }
}
