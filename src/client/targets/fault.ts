import { isTemporal, type Column } from '../../model/column.ts';
import type { Target } from '../../model/metric.ts';
import { findColumn } from '../../widgets/labels/columns.ts';
import type { Display } from '../../widgets/questions/measure.ts';
import type { QuotaSheet } from './reach.ts';

/** Why a target cannot be set against a measure, as when its columns have changed since it was saved. */
export function faultOf(
  target: Target,
  sheet: QuotaSheet | undefined,
  columns: readonly Column[],
  { type, format }: Display,
  dates: string | undefined,
): string | undefined {
  if (type !== 'number') return 'Only a number can have a target.';
  if (!('dataset' in target)) return undefined;
  if (!sheet) return 'The dataset that held this target has been deleted.';

  const theirs = (id: string): Column | undefined => sheet.columns.find((it) => it.id === id);
  const named = ({ name }: Column): string => `“${name}” in “${sheet.name}”`;
  const amounts = theirs(target.column);
  if (!amounts) return `The target’s column has been deleted from “${sheet.name}”.`;
  if (amounts.type !== 'number') return `${named(amounts)} no longer holds numbers.`;
  const [own, other] = [format, amounts.format].map(
    (it) => it?.style === 'currency' && (it.currency ?? '$'),
  );
  if (own && other && own !== other)
    return `This metric is in ${own}, but ${named(amounts)} is in ${other}.`;

  if (target.dateColumn !== undefined) {
    const periods = theirs(target.dateColumn);
    if (!periods) return `The target’s date column has been deleted from “${sheet.name}”.`;
    if (!isTemporal(periods.type)) return `${named(periods)} no longer holds dates.`;
    if (!dates) return `The target is set by ${target.per}, but this dataset has no dates.`;
  }
  for (const [ownId, theirId] of target.on) {
    const match = theirs(theirId);
    if (!match || !columns.some(({ id }) => id === ownId))
      return 'A column that the target is matched by has been deleted.';
    const ours = findColumn(columns, ownId);
    if (ours.type !== match.type)
      return `“${ours.name}” and ${named(match)} no longer have the same type.`;
  }
  return undefined;
}
