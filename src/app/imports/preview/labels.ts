import { quote } from '../../../formats/errors.ts';
import type { Conversion, Values } from '../../../formats/index.ts';
import { TYPE_LABELS, type ColumnType } from '../../../model/column.ts';
import { formatCount, formatNumber } from '../../../model/format.ts';

const list = new Intl.ListFormat('en-GB');

export function listOf(items: (string | number)[]): string {
  return list.format(items.map(String));
}

/** `"n/a" on line 4, "?" on line 9, …` */
export function describeValues({ count, examples }: Values, place: string): string {
  const shown = examples.slice(0, 3).map(({ value, line }) => `${quote(value)} ${place} ${line}`);
  return [...shown, ...(count > shown.length ? ['…'] : [])].join(', ');
}

export function describeLoss(type: ColumnType, { count }: Values): string {
  const lost = type === 'date' ? 'the time of day' : 'leading zeros or last digits';
  return `${formatCount(count, 'value')} will lose ${lost}`;
}

/** A type's name, with what choosing it would cost. */
export function typeOptionLabel(type: ColumnType, { misfits, lossy }: Conversion): string {
  if (misfits.count > 0) return `${TYPE_LABELS[type]} (blanks ${formatNumber(misfits.count)})`;
  if (lossy.count > 0) return `${TYPE_LABELS[type]} (alters ${formatNumber(lossy.count)})`;
  return TYPE_LABELS[type];
}
