import * as z from 'zod/mini';
import { allOf, conditionsOf } from '../../model/filter.ts';
import type { Measure } from '../../model/query.ts';
import type { Cell } from '../../model/row.ts';
import type { Status } from '../../model/standing.ts';
import { measureColumns } from '../questions/measure.ts';

export const highlightSchema = z.object({
  /** A column's id or, in a grouped table, a `measureField`. */
  field: z.string(),
  op: z.enum(['gte', 'gt', 'lte', 'lt', 'is', 'is-not', 'contains']),
  /** Null while the rule is being written, when it matches nothing. */
  value: z.nullish(z.union([z.string(), z.number(), z.boolean()])),
  status: z.enum(['good', 'warning', 'bad']),
  wholeRow: z.optional(z.boolean()),
});
export type Highlight = z.infer<typeof highlightSchema>;

/** Names a measure by what it measures, so that a rule follows it when the list is reordered. */
export function measureField(measure: Measure): string {
  const percent = measure.op === 'percentile' ? [measure.percent] : [];
  const tests = conditionsOf(allOf(measure.filter)).map(({ column: _column, ...test }) =>
    JSON.stringify(test),
  );
  return measure.id ?? [measure.op, ...percent, ...measureColumns(measure), ...tests].join(':');
}

function matches(cell: Cell, { op, value }: Highlight): boolean {
  if (cell === null || value == null || typeof cell !== typeof value) return false;
  switch (op) {
    case 'is':
      return cell === value;
    case 'is-not':
      return cell !== value;
    case 'contains':
      return String(cell).toLowerCase().includes(String(value).toLowerCase());
    case 'gt':
      return cell > value;
    case 'gte':
      return cell >= value;
    case 'lt':
      return cell < value;
    case 'lte':
      return cell <= value;
  }
}

/** The first rule that matches decides. */
export function highlightOf(
  cell: Cell,
  field: string,
  rules: readonly Highlight[],
): Status | undefined {
  return rules.find((rule) => rule.field === field && matches(cell, rule))?.status;
}

/** The colour of a whole row, whose cells are looked up by field. */
export function rowHighlightOf(
  cellOf: (field: string) => Cell | undefined,
  rules: readonly Highlight[],
): Status | undefined {
  return rules.find((rule) => rule.wholeRow && matches(cellOf(rule.field) ?? null, rule))?.status;
}
