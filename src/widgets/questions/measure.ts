import {
  numberFormatSchema,
  type Column,
  type ColumnId,
  type NumberFormat,
} from '../../model/column.ts';
import { allOf, conditionsOf, type Filter } from '../../model/filter.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Measure } from '../../model/query.ts';
import type { WidgetConfig } from '../contract.ts';
import { asTitle, columnName, findColumn, heading } from '../labels/columns.ts';
import { describeFilter } from '../labels/describe-filter.ts';

export const COUNT: Measure = { op: 'count' };

const NAMED_UNIT = /[([]([^()[\]]{1,5})[)\]]$| (kg|lbs?|km|miles|kWh|ms|minutes|hours|days)$/;

const PREFIXES = {
  distinct: 'Distinct',
  sum: 'Total',
  mean: 'Average',
  min: 'Lowest',
  max: 'Highest',
  median: 'Median',
  latest: 'Latest',
};

export function describeMeasure(measure: Measure, columns: readonly Column[]): string {
  const where = measure.filter && describeFilter(measure.filter, columns, 'UTC');
  return measure.label || describeCalculation(measure, columns) + (where ? ` where ${where}` : '');
}

function describeCalculation(measure: Measure, columns: readonly Column[]): string {
  if (measure.op === 'count') return 'Count';
  if (measure.op === 'metric') return 'Missing metric';
  if (measure.op === 'formula') return 'Formula';
  if (measure.op === 'share') return describeShare(measure.where, columns);

  const name = columnName(columns, measure.column);
  if (measure.op === 'ratio') return `${asTitle(name)} per ${columnName(columns, measure.per)}`;
  if (measure.op === 'percentile') return `P${measure.percent} ${name}`;
  if (measure.ties) return asTitle(name);
  const prefix = PREFIXES[measure.op];
  return name.toLowerCase().startsWith(prefix.toLowerCase()) ? asTitle(name) : `${prefix} ${name}`;
}

/** "On time %" for a yes, and "Won %" for a value that speaks for itself. */
function describeShare(where: Filter, columns: readonly Column[]): string {
  const [only, ...more] = conditionsOf(where);
  if (only?.op === 'is' && more.length === 0) {
    const { value } = only;
    const column = findColumn(columns, only.column);
    if (value === true || /^(yes|y|true)$/i.test(String(value))) return `${heading(column)} %`;
    const isWord =
      column.type === 'text' && /^(?!(no|false)$)\p{L}[\p{L} _-]+$/iu.test(String(value ?? ''));
    if (isWord) return `${heading({ name: String(value) })} %`;
  }
  // A title is stored, so its times are in UTC whatever the workspace's zone.
  return `% where ${describeFilter(where, columns, 'UTC') || 'anything goes'}`;
}

/** Beside a grouping a sum goes without saying: "Revenue by Region". */
export function nameMeasure(measure: Measure, columns: readonly Column[]): string {
  return measure.op === 'sum' && !measure.label && !measure.filter
    ? heading(findColumn(columns, measure.column))
    : describeMeasure(measure, columns);
}

export function measureColumns(measure: Measure): ColumnId[] {
  const filtered = conditionsOf(allOf(measure.filter)).map((condition) => condition.column);
  return [...calculatedColumns(measure), ...filtered];
}

function calculatedColumns(measure: Measure): ColumnId[] {
  switch (measure.op) {
    case 'count':
    case 'metric':
      return [];
    case 'formula':
      return measure.inputs?.flatMap(measureColumns) ?? [];
    case 'share':
      return conditionsOf(measure.where).map((condition) => condition.column);
    case 'ratio':
      return [measure.column, measure.per];
    case 'latest':
      return measure.by ? [measure.column, measure.by] : [measure.column];
    default:
      return [measure.column];
  }
}

/** How to show a value. */
export type Display = Pick<Column, 'type' | 'format'>;

export function measureDisplay(
  measure: Measure,
  columns: readonly Column[],
  chosen: NumberFormat | undefined = measure.format,
): Display {
  const display = naturalDisplay(measure, columns);
  if (!chosen) return display;
  if (stylesFor(measure).includes(chosen.style)) return { ...display, format: chosen };
  // Left over from another measure.
  return { ...display, format: { style: 'plain', ...display.format, compact: chosen.compact } };
}

/** A count is never money, time or a percentage, and a share is never money or time. */
export function stylesFor({ op }: Measure): readonly NumberFormat['style'][] {
  if (op === 'count' || op === 'distinct') return ['plain', 'bare'];
  return op === 'share' ? ['plain', 'percent'] : numberFormatSchema.shape.style.options;
}

/** Whether two measures are of the same thing, so that one format suits both. */
export function haveSameUnit(a: Measure, b: Measure): boolean {
  const subjectOf = (measure: Measure): string => {
    if (measure.op === 'count' || measure.op === 'distinct') return 'count';
    if (measure.op === 'share') return 'share';
    if (measure.op === 'metric' || measure.op === 'formula') return measure.id ?? 'formula';
    return measure.op === 'ratio' ? `${measure.column}/${measure.per}` : measure.column;
  };
  return subjectOf(a) === subjectOf(b);
}

/**
 * Measures can share an axis if this is the same. Plain numbers do not say what they are of, so
 * those are told apart by a unit at the end of the name, and by whether they are amounts or levels.
 */
export function unitOf(measure: Measure, columns: readonly Column[]): string {
  const { style = 'plain', currency = '$' } = measureDisplay(measure, columns).format ?? {};
  if (style === 'currency') return currency;
  if (style === 'percent' || style === 'duration') return style;
  const [, bracketed, word] = NAMED_UNIT.exec(nameMeasure(measure, columns)) ?? [];
  return (
    bracketed ?? word ?? (isAdditive(measure) || measure.op === 'distinct' ? 'amount' : 'level')
  );
}

function naturalDisplay(measure: Measure, columns: readonly Column[]): Display {
  if (measure.op === 'count' || measure.op === 'distinct') return { type: 'number' };
  if (measure.op === 'share') return { type: 'number', format: { style: 'percent' } };
  if (measure.op === 'metric' || measure.op === 'formula') return { type: 'number' };

  const { type, format } = findColumn(columns, measure.column);
  if (measure.op === 'ratio') {
    const unitsCancel =
      format &&
      format.style !== 'plain' &&
      format.style === findColumn(columns, measure.per).format?.style;
    if (unitsCancel) return { type, format: { style: 'percent' } };
  }
  const picksOneCell = measure.op === 'min' || measure.op === 'max' || measure.op === 'latest';
  if (picksOneCell || !format) return { type, format };
  // The cells' decimals say nothing about how many their total or mean needs.
  return format.style === 'bare' ? { type } : { type, format: { ...format, decimals: undefined } };
}

/** Some kinds keep one measure and others a list. */
export function mapMeasures(
  config: WidgetConfig,
  map: (measure: Measure) => Measure,
): WidgetConfig {
  const { measure, measures } = config as { measure?: Measure; measures?: Measure[] };
  return {
    ...config,
    ...(measure && { measure: map(measure) }),
    ...(measures && { measures: measures.map(map) }),
  };
}

/** A measure as a widget holds it, which for a metric is only the reference. */
export function storedMeasure(measure: Measure): Measure {
  return measure.stored ?? measure;
}
