import type { ColumnDraft, ColumnType } from '../model/column.ts';
import type { Cell } from '../model/row.ts';
import type {
  DateOrder,
  Encoding,
  FormatId,
  NumberStyle,
  ReadOptions,
  Separator,
} from './options.ts';

/** Called with the fraction done, from 0 to 1. The pass over a sheet's rows waits for what it returns. */
export type OnProgress = (fraction: number) => unknown;

export interface Example {
  line: number;
  value: string;
}

/** Some of a column's values: how many, and the first few. */
export interface Values {
  count: number;
  examples: Example[];
}

/** What reading a column as one type does to its values. */
export interface Conversion {
  /** Values that do not fit, and so become blank. */
  misfits: Values;
  /** Values that fit but lose something: leading zeros, or the time of day. */
  lossy: Values;
}

export interface TableColumn extends ColumnDraft, Conversion {
  /** Its name in the file, which `ReadOptions.columns` goes by. */
  source: string;
  /** Where its type came from: the values, `ReadOptions.columns` or `ReadOptions.known`. */
  typedBy: 'values' | 'option' | 'dataset';
  omitted: boolean;
  blanks: number;
  /** Set on dates that are written as times at midnight. */
  atMidnight?: boolean;
  /** What choosing each type would do. */
  conversions: Record<ColumnType, Conversion>;
  /**
   * A type worth offering ("convert anyway"): for text, one that only a few values do not fit;
   * for numbers under a name such as "Date", the date that they could stand for.
   */
  nearly?: { type: ColumnType; misfits: Values };
}

export interface Detected {
  format: FormatId;
  sheet?: string;
  /** A workbook's sheets, or the lists inside a JSON object. */
  sheets: { name: string; hidden: boolean }[];
  /** Absent for JSON objects, whose keys are the names. */
  headerRow?: number | 'none';
  encoding?: Encoding;
  separator?: Separator;
  /** Absent when no column depends on it. */
  numberStyle?: NumberStyle;
  /** Absent when no column depends on it. */
  dateOrder?: DateOrder;
  timeZone: string;
}

/** Something that the reader decided and the user should know. */
export interface Notice {
  code:
    | 'title-lines'
    | 'no-header'
    | 'subheader'
    | 'stacked-header'
    | 'merged-cells'
    | 'other-table'
    | 'guess'
    | 'repeated-header'
    | 'extra-cells'
    | 'totals-row'
    | 'footnotes'
    | 'encoding'
    | 'other-sheets'
    | 'uncalculated'
    | 'mixed-units'
    | 'chosen-rows'
    | 'reshaped'
    | 'nearly';
  message: string;
  /** For rows that were left out or put back as chosen: all that each says. */
  chosen?: string[];
  /** The option that changes the decision. */
  option?: keyof ReadOptions;
}

/**
 * Something that the file leaves open. Until `{ ...options, [option]: choice.value }` answers it,
 * the rows follow the first choice.
 */
export interface Question {
  option: 'dateOrder' | 'numberStyle' | 'encoding' | 'year';
  message: string;
  choices: { value: DateOrder | NumberStyle | Encoding | number; label: string }[];
  column?: string;
  line?: number;
  value?: string;
}

export interface NamedFile {
  name: string;
  bytes: Uint8Array;
}

/** What could be done to the table's shape, whether or not the options do it. */
export interface Reshaping {
  periods?: { columns: string[]; evident: boolean; needsYear: boolean; yearInTitle?: number };
  fillDown: { source: string; blanks: number; evident: boolean }[];
}

export type Fate =
  | 'data'
  | 'header'
  | 'title'
  | 'subheader'
  | 'repeated-header'
  | 'total'
  | 'note'
  | 'other-table'
  | 'left-out';

interface SavedPlace {
  /** Which of several stacked sheets or files it is in. */
  sheet?: string;
  /** Its line; but in JSON, where rows may share a line, its number from 1. */
  row: number;
  line: number;
}

/** A row as the file has it, and what became of it. */
export interface SavedRow extends SavedPlace {
  cells: string[];
  fate: Fate;
  /** Its words, if no other row has the same, by which it can be found in the next file. */
  label?: string;
  /** Its ids that are numbers, which tell it from another row with the same words. */
  ids?: string[];
}

/** A value that does not fit its column's type, or the type that the column nearly has. */
export interface Misfit extends SavedPlace {
  /** Its place in the saved row's cells. */
  position: number;
  column: string;
  type: ColumnType;
  value: string;
}

/** Everything about a reading but its rows. Plain data, so it can leave a worker. */
export interface TableSummary {
  options: ReadOptions;
  detected: Detected;
  /** The columns that the rows have. */
  columns: TableColumn[];
  /** The same, with the omitted ones in their places. */
  allColumns: TableColumn[];
  notices: Notice[];
  questions: Question[];
  rowCount: number;
  reshaping: Reshaping;
  /** The sheet that was read, or each that was stacked, and how many rows `savedRows` has for it. */
  saved: { sheet?: string; rowCount: number }[];
}

/** Rows are typed as they are asked for, so read a large table a range at a time. */
export interface Table extends TableSummary {
  /** One cell for each of `columns`. `end` is excluded; the default is every row. */
  rows(start?: number, end?: number): Cell[][];
  /** Like `rows`, but a key that a JSON object lacks is undefined rather than null. */
  patches(start?: number, end?: number): (Cell | undefined)[][];
  /** The line of the file, or the row of the sheet, on which a row starts. */
  line(row: number): number;
  /** The rows that are not empty, data or not. In a stack, those of one sheet. */
  savedRows(start?: number, end?: number, sheet?: string): SavedRow[];
  /** In the file's order. It takes a pass over the file. */
  misfits(limit?: number): Misfit[];
  /** The same file under other options, doing only the work that they change. */
  reread(options: ReadOptions, onProgress?: OnProgress): Promise<Table>;
}

export interface ExportContent {
  /** Names the sheet. */
  name: string;
  columns: ColumnDraft[];
  /** Lets a format with a row limit refuse before it starts. */
  rowCount: number;
  /** The rows, some thousands at a time. Each is asked for only when the last is written. */
  batches: Iterable<Cell[][]> | AsyncIterable<Cell[][]>;
  /** Spreadsheets have no time zones, so they show times on this zone's clock. */
  timeZone: string;
}

export type Chunks = AsyncIterable<Uint8Array<ArrayBuffer>>;
