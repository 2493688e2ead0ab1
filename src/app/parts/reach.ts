import type { Column } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatCell, formatCount } from '../../model/format.ts';
import type { Import } from '../../model/import.ts';
import { listOf } from '../imports/preview/labels.ts';

const NAMED_PARTS = 4;

export function describeParts(names: string[]): string {
  if (names.length <= NAMED_PARTS) return listOf(names);
  const named = names.slice(0, NAMED_PARTS - 1);
  return listOf([...named, formatCount(names.length - named.length, 'other part')]);
}

export function describeSpan(
  [first, last]: [string, string],
  column: Pick<Column, 'type'>,
  timeZone: string,
): string {
  const [from, to] = [first, last].map((cell) => formatCell(cell, column, timeZone));
  return first === last ? `${from}` : `${from} to ${to}`;
}

/** "Only Lyon, 2 Mar 2026 to 8 Mar 2026", or nothing for an import that reached everything. */
export function describeReach(
  entry: Import,
  dataset: Dataset,
  timeZone: string,
): string | undefined {
  const { parts, span_column, span_first, span_last } = entry;
  const column = dataset.columns.find(({ id }) => id === span_column);
  const limits = [
    parts && describeParts(parts),
    column && span_first && span_last && describeSpan([span_first, span_last], column, timeZone),
  ].filter(Boolean);
  return limits.length > 0 ? `Only ${limits.join(', ')}` : undefined;
}
