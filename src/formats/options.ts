import * as z from 'zod';
import { COLUMN_TYPES } from '../model/column.ts';
import { isKnownZone, unknownZoneMessage } from '../model/zone.ts';
import { NUMBER_STYLES } from '../model/written-number.ts';

export const FORMAT_IDS = ['csv', 'tsv', 'xlsx', 'json', 'ndjson'] as const;
export type FormatId = (typeof FORMAT_IDS)[number];

/** The first four are detected; the others can only be chosen. */
export const ENCODINGS = [
  'utf-8',
  'utf-16le',
  'utf-16be',
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'windows-1253',
  'windows-1254',
  'macintosh',
  'shift_jis',
  'gb18030',
  'big5',
  'euc-kr',
] as const;
export type Encoding = (typeof ENCODINGS)[number];

/** `none` reads each line as one cell. */
export const SEPARATORS = ['comma', 'semicolon', 'tab', 'pipe', 'none'] as const;
export type Separator = (typeof SEPARATORS)[number];

export { NUMBER_STYLES, type NumberStyle } from '../model/written-number.ts';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const columnOptionsSchema = z.object({
  /** The column's name in the file, so that the setting survives a change of order. */
  source: z.string(),
  name: z.string().optional(),
  /** Converts anyway: a value that does not fit becomes blank. */
  type: z.enum(COLUMN_TYPES).optional(),
  omit: z.boolean().optional(),
});
export type ColumnOptions = z.infer<typeof columnOptionsSchema>;

/** Whatever is left out is detected. Plain JSON, to be remembered for next week's file. */
export const readOptionsSchema = z.object({
  format: z.enum(FORMAT_IDS).optional(),
  /** A workbook's sheet, or the path of a list inside a JSON object. */
  sheet: z.string().optional(),
  /** The line that holds the column names, counted from 1. */
  headerRow: z.union([z.int().min(1), z.literal('none')]).optional(),
  encoding: z.enum(ENCODINGS).optional(),
  separator: z.enum(SEPARATORS).optional(),
  /** For columns whose own values do not settle it. */
  numberStyle: z.enum(NUMBER_STYLES).optional(),
  /** For columns whose own values do not settle it. */
  dateOrder: z.enum(DATE_ORDERS).optional(),
  /** For times with no offset; UTC unless given. */
  timeZone: z
    .string()
    .refine(isKnownZone, {
      error: ({ input }) => `${unknownZoneMessage(String(input))} Use a name such as Europe/Paris`,
    })
    .optional(),
  keepTotals: z.boolean().optional(),
  keepFootnotes: z.boolean().optional(),
  columns: z.array(columnOptionsSchema).optional(),
  /** A dataset's columns. One that the file also has, by name, is read as that type. */
  known: z.array(z.object({ name: z.string(), type: z.enum(COLUMN_TYPES) })).optional(),
});
export type ReadOptions = z.infer<typeof readOptionsSchema>;

/** As `sheet`: reads a JSON object as one row even if it holds a list of objects. */
export const WHOLE_DOCUMENT = '$';

/** The options with one column's settings changed. */
export function withColumn(options: ReadOptions, change: ColumnOptions): ReadOptions {
  const columns = options.columns ?? [];
  const before = columns.find(({ source }) => source === change.source);
  const others = columns.filter((column) => column !== before);
  return { ...options, columns: [...others, { ...before, ...change }] };
}
