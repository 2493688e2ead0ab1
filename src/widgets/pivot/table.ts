import { formatCount, formatNumber } from '../../model/format.ts';
import type { Mark, SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { ChosenMark, WidgetData } from '../contract.ts';
import { asTitle, findColumn } from '../labels/columns.ts';
import { tickFormatter } from '../labels/format-bucket.ts';
import { shortfallNote } from '../labels/shortfall.ts';
import { nameGrouping } from '../questions/grouping.ts';
import { measureDisplay, nameMeasure, type Display } from '../questions/measure.ts';
import { dateColumnOf } from '../questions/row-selection.ts';
import { bothMarks, nameDivided, type Named } from '../results/groups.ts';
import { asShown, percentOf } from './shares.ts';
import { levelsOf, type PivotConfig } from './spec.ts';

export const TOTAL_LABEL = 'Total';

/** A row or a column. A total has no mark. */
export interface Heading {
  label: string;
  mark?: ChosenMark;
  /** "Other" and totals are no measure of the rest, so they take no part in a heat map. */
  role: 'group' | 'other' | 'total';
}

export interface PivotRow extends Heading {
  /** Set on a row of the second level. */
  parent?: string;
  /** One for each column. */
  cells: Cell[];
}

/** All that a pivot draws, exports and mails. */
export interface PivotTable {
  /** What the rows are, by level. */
  levels: string[];
  columns: (Heading & { tick: string })[];
  rows: PivotRow[];
  total?: PivotRow;
  display: Display;
  notes: string[];
}

/** The rows behind a cell. Nothing for the grand total. */
export function cellMark(row: Heading, column: Heading): ChosenMark | undefined {
  return row.mark && column.mark ? bothMarks(row.mark, column.mark) : (row.mark ?? column.mark);
}

export function pivotTable(
  { config, columns, calendar }: WidgetData<PivotConfig>,
  answer: SummaryResult,
): PivotTable {
  const result = asShown(answer, config);
  const { seriesBy, innerBy } = result;
  const named = <G extends Mark>(
    groups: G[],
    id: string | undefined,
    by: typeof seriesBy,
  ): Named<G>[] =>
    nameDivided(
      groups,
      findColumn(columns, id),
      by,
      calendar,
      id === dateColumnOf(config, columns) ? result.period : undefined,
    );
  const roleOf = ({ other }: Mark): Heading['role'] => (other ? 'other' : 'group');

  const series = named(result.series, config.splitBy, seriesBy);
  const dates = series.flatMap(({ key }) => (typeof key === 'string' ? key : []));
  const tickOf =
    seriesBy?.unit &&
    dates[0] &&
    tickFormatter(dates[0], dates.at(-1)!, seriesBy.unit, calendar.timeZone);
  const across: PivotTable['columns'] = series.map((it) => ({
    ...it,
    role: roleOf(it),
    tick: tickOf && it.key !== null ? tickOf(String(it.key)) + (it.partial ? '*' : '') : it.label,
  }));
  const hasTotals = config.totals || !config.splitBy;
  const label = config.splitBy ? TOTAL_LABEL : nameMeasure(config.measure, columns);
  if (hasTotals) across.push({ label, tick: label, role: config.splitBy ? 'total' : 'group' });
  const cellsOf = ({ values, bySeries }: Pick<Mark, 'values' | 'bySeries'>): Cell[] => [
    ...series.map((_, index) => bySeries?.[index]?.[0] ?? null),
    ...(hasTotals ? [values[0] ?? null] : []),
  ];

  // "Other" at the second level is all but the groups that any row has.
  const innerGroups = new Map(
    result.marks.flatMap(({ inner = [] }) =>
      inner.map((it) => [it.other ?? JSON.stringify(it.key), it]),
    ),
  );
  const innerNames = named([...innerGroups.values()], config.thenBy, innerBy);
  const rows = named(result.marks, config.groupBy, result)
    .filter(({ empty }) => !empty)
    .flatMap((outer): PivotRow[] => {
      const own = { label: outer.label, mark: outer.mark, cells: cellsOf(outer) };
      if (!outer.inner) return [{ ...own, role: roleOf(outer) }];
      const inner = outer.inner.map((it): PivotRow => {
        const name = innerNames.find(({ key, other }) => key === it.key && other === it.other)!;
        const role = outer.other ? 'other' : roleOf(it);
        return {
          label: name.label,
          parent: outer.label,
          mark: bothMarks(outer.mark, name.mark),
          role,
          cells: cellsOf(it),
        };
      });
      return [
        { ...own, role: 'total', cells: config.totals ? own.cells : own.cells.map(() => null) },
        ...inner,
      ];
    });

  const levels = levelsOf(config, columns);
  const [outerName = '', innerName] = [levels.rows, levels.inner].map(
    (it) => it && asTitle(nameGrouping(it, columns)),
  );
  const of = percentOf(config);
  const shownRows = result.marks.filter(({ other }) => !other).length;
  const notes = [
    of && `Percent of each ${of}`,
    of &&
      (of === 'row'
        ? result.marks.flatMap((it) => [it, ...(it.inner ?? [])])
        : [...result.series, { values: result.totals }]
      ).some((it) => it.values[0] === null && !('empty' in it)) &&
      'None where the total is not above zero',
    series.some((it) => it.partial) && `* ${shortfallNote(series, seriesBy?.unit)}`,
    shownRows < result.groupCount &&
      `${formatNumber(shownRows)} of ${formatCount(result.groupCount, 'row')}, then Other`,
    series.some((it) => it.other) && `The ${series.length - 1} largest columns, then Other`,
    innerName && !innerBy && `Too many rows to list by ${innerName}`,
    result.reduced && 'In longer steps to fit',
  ];
  return {
    levels: innerName && innerBy ? [outerName, innerName] : [outerName],
    columns: across,
    rows,
    total: config.totals
      ? {
          label: TOTAL_LABEL,
          role: 'total',
          cells: cellsOf({ values: result.totals, bySeries: series.map(({ values }) => values) }),
        }
      : undefined,
    display: of
      ? { type: 'number', format: { style: 'percent' } }
      : measureDisplay(config.measure, columns, config.format),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}
