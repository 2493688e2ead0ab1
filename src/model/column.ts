import * as z from 'zod/mini';
import type { TimeUnit } from './calendar.ts';

export const COLUMN_TYPES = ['text', 'number', 'boolean', 'date', 'datetime'] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export const TYPE_LABELS: Record<ColumnType, string> = {
  text: 'Text',
  number: 'Number',
  boolean: 'Yes or no',
  date: 'Date',
  datetime: 'Date and time',
};

export const numberFormatSchema = z.object({
  /** `duration` reads the value as seconds; `bare` has no grouping, for years and codes. */
  style: z.enum(['plain', 'bare', 'currency', 'percent', 'duration']),
  /** The sign to show, such as `$` or `CHF`. */
  currency: z.optional(z.string().check(z.maxLength(8))),
  decimals: z.optional(z.int().check(z.gte(0), z.lte(10))),
  compact: z.optional(z.boolean()),
});
export type NumberFormat = z.infer<typeof numberFormatSchema>;

/** `c1`, `c2`, …: given by the database and never reused, so a rename touches no row or widget. */
export type ColumnId = string;

/** Brings one value from the row of another dataset whose key matches. It never adds rows. */
export interface Lookup {
  dataset: string;
  column: ColumnId;
  on: [own: ColumnId, theirs: ColumnId][];
}

/** In the order of the theme's series, and then those that carry a meaning. */
export const VALUE_COLOURS = [
  'blue',
  'orange',
  'teal',
  'pink',
  'sky',
  'yellow',
  'purple',
  'brown',
  'red',
  'green',
  'grey',
] as const;
export type ValueColour = (typeof VALUE_COLOURS)[number];

export const MAX_ORDERED_VALUES = 100;

export interface OrderedValue {
  value: string;
  colour?: ValueColour;
}

export interface Column {
  id: ColumnId;
  name: string;
  type: ColumnType;
  format?: NumberFormat;
  /** For text: the order and colours of its values in every chart. Others follow these. */
  values?: OrderedValue[];
  /** Makes this a computed column, which stores no cells. It names other columns by id. */
  formula?: string;
  /** So does this. A column has at most one of the two. */
  lookup?: Lookup;
  /**
   * In a metric's history, the column of periods has `every`. That of values has the periods'
   * column as `at`, and says whether one period's rows add up.
   */
  recorded?: { every?: TimeUnit; at?: ColumnId; addsUp?: boolean };
}

/** A column that no dataset has yet. */
export type ColumnDraft = Omit<Column, 'id'>;

/** Whether rows hold its cells, which they do not for a formula or a lookup. */
export function isStored({ formula, lookup }: Pick<Column, 'formula' | 'lookup'>): boolean {
  return formula == null && lookup == null;
}

export function isTemporal(type: ColumnType): type is 'date' | 'datetime' {
  return type === 'date' || type === 'datetime';
}
