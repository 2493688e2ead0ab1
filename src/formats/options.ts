import * as z from 'zod/mini';
import { COLUMN_TYPES } from '../model/column.ts';
import { LIMITS } from '../model/limits.ts';
import { isKnownZone, unknownZoneMessage } from '../model/zone.ts';
import { NUMBER_STYLES } from '../model/written-number.ts';
import type { TableSummary } from './types.ts';

export const FORMAT_IDS = ['csv', 'tsv', 'xlsx', 'json', 'ndjson'] as const;
export type FormatId = (typeof FORMAT_IDS)[number];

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
  name: z.optional(z.string()),
  /** Converts anyway: a value that does not fit becomes blank. */
  type: z.optional(z.enum(COLUMN_TYPES)),
  omit: z.optional(z.boolean()),
});
export type ColumnOptions = z.infer<typeof columnOptionsSchema>;

/** `sheet` names one of several stacked sheets or files. `row` is as in `SavedRow`. */
const placeSchema = z.object({ sheet: z.optional(z.string()), row: z.int().check(z.gte(1)) });

/** With no `row`, it applies to the one row that has the label and the ids. */
const rowChoiceSchema = z.extend(z.partial(placeSchema), {
  label: z.optional(z.string()),
  ids: z.optional(z.array(z.string())),
  keep: z.boolean(),
});
export type RowChoice = z.infer<typeof rowChoiceSchema>;

const correctionSchema = z.extend(placeSchema, {
  position: z.int().check(z.gte(0), z.lte(LIMITS.columns)),
  value: z.string(),
});
export type Correction = z.infer<typeof correctionSchema>;

/** Whatever is left out is detected. Plain JSON, which `forNextFile` makes fit to remember. */
export const readOptionsSchema = z.object({
  format: z.optional(z.enum(FORMAT_IDS)),
  /** A workbook's sheet, or the path of a list inside a JSON object. */
  sheet: z.optional(z.string()),
  /** The line that holds the column names, counted from 1. */
  headerRow: z.optional(z.union([z.int().check(z.gte(1)), z.literal('none')])),
  encoding: z.optional(z.enum(ENCODINGS)),
  separator: z.optional(z.enum(SEPARATORS)),
  /** For columns whose own values do not settle it. */
  numberStyle: z.optional(z.enum(NUMBER_STYLES)),
  /** For columns whose own values do not settle it. */
  dateOrder: z.optional(z.enum(DATE_ORDERS)),
  /** For times with no offset; UTC unless given. */
  timeZone: z.optional(
    z.string().check(
      z.refine(isKnownZone, {
        error: ({ input }) =>
          `${unknownZoneMessage(String(input))} Use a name such as Europe/Paris`,
      }),
    ),
  ),
  keepTotals: z.optional(z.boolean()),
  keepFootnotes: z.optional(z.boolean()),
  /** Turns the columns that are named for periods into `Period` and `Value`. */
  unpivot: z.optional(z.boolean()),
  /** Of the first bare month or quarter. `title` takes it from the title, sheet or file name. */
  year: z.optional(z.union([z.int().check(z.gte(1000), z.lte(9998)), z.literal('title')])),
  /** The columns, by their names in the file, in which a blank takes the value above it. */
  fillDown: z.optional(z.array(z.string())),
  /** Sheets to stack into one table. `all` takes the visible ones that are alike. */
  sheets: z.optional(z.union([z.literal('all'), z.array(z.string()).check(z.minLength(1))])),
  /** Names the column that says which sheet or file a stacked row is from. */
  stackColumn: z.optional(z.string()),
  rows: z.optional(z.array(rowChoiceSchema)),
  corrections: z.optional(z.array(correctionSchema)),
  columns: z.optional(z.array(columnOptionsSchema)),
  /** A dataset's columns. One that the file also has, by name, is read as that type. */
  known: z.optional(z.array(z.object({ name: z.string(), type: z.enum(COLUMN_TYPES) }))),
});
export type ReadOptions = z.infer<typeof readOptionsSchema>;

/** As `sheet`: reads a JSON object as one row even if it holds a list of objects. */
export const WHOLE_DOCUMENT = '$';

/** The usual `stackColumn` of files. */
export const FILE_COLUMN = 'File';

/** The options with one column's settings changed. */
export function withColumn(options: ReadOptions, change: ColumnOptions): ReadOptions {
  const columns = options.columns ?? [];
  const before = columns.find(({ source }) => source === change.source);
  const others = columns.filter((column) => column !== before);
  return { ...options, columns: [...others, { ...before, ...change }] };
}

/** The options with one row left out or put back. */
export function withRow(
  options: ReadOptions,
  { sheet, row, label, ids }: Omit<RowChoice, 'keep'>,
  keep: boolean,
): ReadOptions {
  const isSame = (it: RowChoice): boolean =>
    it.sheet === sheet && (it.row === undefined ? it.label === label : it.row === row);
  const others = options.rows?.filter((it) => !isSame(it)) ?? [];
  return { ...options, rows: [...others, { sheet, row, label, ids, keep }] };
}

/** The options with one cell of the file replaced. */
export function withCorrection(
  options: ReadOptions,
  { sheet, row, position }: Omit<Correction, 'value'>,
  value: string,
): ReadOptions {
  const others = (options.corrections ?? []).filter(
    (it) => it.sheet !== sheet || it.row !== row || it.position !== position,
  );
  return { ...options, corrections: [...others, { sheet, row, position, value }] };
}

/** The options without what holds for this file alone: corrections, rows' numbers, a chosen year. */
export function forNextFile(options: ReadOptions): ReadOptions {
  const rows = options.rows?.flatMap(({ sheet, label, ids, keep }) =>
    label ? { sheet, label, ids, keep } : [],
  );
  const year = options.year === 'title' ? options.year : undefined;
  return { ...options, rows, year, corrections: undefined };
}

/** The options with each evident reshaping that they leave open. The same object if there is none. */
export function withEvidentReshaping(
  options: ReadOptions,
  { reshaping: { periods, fillDown } }: Pick<TableSummary, 'reshaping'>,
): ReadOptions {
  const added: ReadOptions = {};
  if (periods?.evident && options.unpivot === undefined) added.unpivot = true;
  if ((options.unpivot ?? added.unpivot) && periods?.yearInTitle && options.year === undefined)
    added.year = 'title';
  const sources = fillDown.filter(({ evident }) => evident).map(({ source }) => source);
  if (sources.length > 0 && options.fillDown === undefined) added.fillDown = sources;
  return Object.keys(added).length > 0 ? { ...options, ...added } : options;
}
