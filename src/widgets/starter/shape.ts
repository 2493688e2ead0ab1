import { isTemporal, type Column, type ColumnId } from '../../model/column.ts';
import type { Row } from '../../model/row.ts';
import { findColumn } from '../labels/columns.ts';
import { seriesKeys } from './cadence.ts';
import type { ColumnRoles } from './column-roles.ts';
import { isNamedAsPeriod } from './left-out.ts';
import { plainName, rowsByValue, words } from './profile.ts';
import { findSplits, rowsIn, type Split } from './split.ts';

/** Things whose readings are never to be blended, however unevenly they were taken. */
const SERIES = words('symbol ticker sensor device station meter series');

/** What a table's rows stand for. */
export interface Shape {
  splits: Split[];
  /** The sample's rows that are in the main unit. */
  rows: readonly Row[];
  /** The columns to break a measure down by, best first. */
  groupable: ColumnId[];
  /** The columns that may say what thing a row is about, codes included. */
  things: ColumnId[];
  /** As `seriesKeys` gives them. */
  keys?: ColumnId[];
  /** Whether it has periods that cannot be put in order, such as bare names of months. */
  hasUnreadPeriods: boolean;
}

export function shapeOf(
  columns: readonly Column[],
  sample: readonly Row[],
  roles: ColumnRoles,
  time: ColumnId | undefined,
): Shape {
  const nameOf = (id: ColumnId): string => plainName(findColumn(columns, id).name);
  const isPeriod = (id: ColumnId): boolean => isNamedAsPeriod({ name: nameOf(id) });
  const categories = roles.categories.map(({ id }) => id);
  const texts = [...categories, ...roles.labels];
  const naming = [...texts, ...roles.codes];

  const splits = findSplits(
    columns.filter(({ id }) => naming.includes(id)),
    sample,
  );
  const unit = splits.find(({ isUnit }) => isUnit);
  const status = splits.find(({ isUnit }) => !isUnit);
  const rows = rowsIn(sample, unit?.focus ? [unit.focus] : []);

  const ages = roles.measures.map(({ column }) => column).filter((id) => nameOf(id) === 'age');
  const bands = [...ages, ...roles.codes].filter((id) => {
    const { size } = rowsByValue(rows, id);
    return size > 1 && size <= rows.length * 0.75;
  });
  const things = [...texts, ...bands].filter((id) => id !== unit?.column && !isPeriod(id));
  const named = categories.find((id) => SERIES.test(nameOf(id)));
  const timeColumn = findColumn(columns, time);
  return {
    splits,
    rows,
    things,
    groupable: [...(status ? [status.column] : []), ...texts.filter((id) => id !== unit?.column)],
    keys: time
      ? (seriesKeys(rows, timeColumn, things) ?? (named ? [named] : undefined))
      : undefined,
    hasUnreadPeriods: !isTemporal(timeColumn.type) && naming.some(isPeriod),
  };
}
