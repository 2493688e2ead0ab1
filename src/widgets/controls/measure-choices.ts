import type { Column, ColumnId, ColumnType } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import { columnRoles } from '../starter/column-roles.ts';

/** What can be measured straight from rows. */
export type Calculation = Exclude<Measure['op'], 'metric' | 'formula'>;

const NUMBERS = ['number'] as const;
const ORDERED = ['number', 'date', 'datetime'] as const;

/** `types` are those of the columns that it can measure; without them, any will do. */
const CHOICES: Record<Calculation, { label: string; types?: readonly ColumnType[] }> = {
  count: { label: 'Count of rows' },
  distinct: { label: 'Distinct count' },
  sum: { label: 'Sum', types: NUMBERS },
  mean: { label: 'Average', types: NUMBERS },
  median: { label: 'Median', types: NUMBERS },
  min: { label: 'Lowest', types: ORDERED },
  max: { label: 'Highest', types: ORDERED },
  percentile: { label: 'Percentile', types: NUMBERS },
  latest: { label: 'Latest value' },
  share: { label: 'Share of rows' },
  ratio: { label: 'Ratio of sums', types: NUMBERS },
};

/** A chart can draw only numbers; a figure or a table can show a date or text too. */
export function measurableColumns(
  op: Calculation,
  columns: readonly Column[],
  numeric: boolean,
): Column[] {
  const types: readonly ColumnType[] | undefined =
    numeric && op !== 'distinct' ? NUMBERS : CHOICES[op].types;
  return columns.filter((column) => !types || types.includes(column.type));
}

/** The measure that choosing `op` leads to, on the same column if it can be; none if none fits. */
export function withMeasureOp(
  old: Measure,
  op: Calculation,
  columns: readonly Column[],
  numeric: boolean,
): Measure | undefined {
  if (op === 'count') return { op };
  if (op === 'share') return { op, where: { all: [] } };

  const fitting = measurableColumns(op, columns, numeric).map(({ id }) => id);
  const { measures, categories, times } = columnRoles(columns, []);
  const likely =
    op === 'distinct' ? categories.map(({ id }) => id) : measures.map((it) => it.column);
  const preferred: ColumnId[] = [...('column' in old ? [old.column] : []), ...likely, ...fitting];
  const [column, second] = new Set(preferred.filter((id) => fitting.includes(id)));
  if (!column) return undefined;
  if (op === 'percentile') return { op, column, percent: 95 };
  if (op === 'ratio') return { op, column, per: second ?? column };
  return op === 'latest' ? { op, column, by: times[0] } : { op, column };
}

export function measureOptions(
  columns: readonly Column[],
  numeric: boolean,
): { value: Calculation; label: string; disabled: boolean }[] {
  const ops = Object.keys(CHOICES) as Calculation[];
  return ops.map((op) => ({
    value: op,
    label: CHOICES[op].label,
    disabled:
      op !== 'count' && op !== 'share' && measurableColumns(op, columns, numeric).length === 0,
  }));
}
