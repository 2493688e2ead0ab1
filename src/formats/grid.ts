import type { ColumnDraft, NumberFormat } from '../model/column.ts';
import { LIMITS } from '../model/limits.ts';
import { tooManyRows } from './errors.ts';
import type { Detected, Notice, Question } from './types.ts';

/** A cell before it has a type. A blank is `''`; null or undefined is a cell that is not there. */
export type RawCell = string | number | boolean | null | undefined;
export type RawRow = RawCell[];

/** A stretch of a file, kept as bytes and parsed again whenever it is needed. */
export interface Block {
  rows: RawRow[];
  lines: number[];
  reload: () => RawRow[];
  /** How much of the file has been read, from 0 to 1. */
  progress: number;
}

/** A rectangle of a sheet, by lines from 1 and columns from 0, with both ends in it. */
export interface Area {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** The lines of a table that a workbook declares. */
export interface DeclaredTable extends Pick<Area, 'top' | 'bottom'> {
  /** Whether its last line is a totals row. */
  hasTotals: boolean;
  /** Whether what follows it is something else. */
  isClosed: boolean;
}

/** What a format's parser hands over. */
export interface ParsedFile {
  grid: Grid;
  detected: Omit<Detected, 'timeZone'>;
  /** Set when the format names its columns itself, and so has no header row. */
  names?: string[];
  /** Whether a cell that is not there differs from a blank one. */
  sparse?: boolean;
  /** Whether a dataset's columns could change what is parsed. */
  dependsOnKnown?: boolean;
  /** How a workbook shows each column's numbers. */
  formats?: (NumberFormat | undefined)[];
  /** The currency and percent signs that it shows in each column. */
  units?: (Set<string> | undefined)[];
  merges?: Area[];
  table?: DeclaredTable;
  /** What one of our own exports says about itself. */
  declared?: { columns: ColumnDraft[]; timeZone?: string };
  notices?: Notice[];
  questions?: Question[];
}

function isVisibleAscii(unit: number): boolean {
  return unit > 0x20 && unit < 0x7f;
}

/** `trim`, which is slow to find that there is nothing to do. */
export function trimmed(text: string): string {
  if (text === '') return text;
  const isTight =
    isVisibleAscii(text.charCodeAt(0)) && isVisibleAscii(text.charCodeAt(text.length - 1));
  return isTight ? text : text.trim();
}

export function textOf(cell: RawCell): string {
  return typeof cell === 'string' ? trimmed(cell) : String(cell ?? '');
}

/** Whether a row is one sentence, cut in pieces at its commas. */
export function isProse(row: RawRow): boolean {
  const [first, ...pieces] = row.filter(isFilled);
  return textOf(first).includes(' ') && pieces.every((piece) => String(piece).startsWith(' '));
}

export function isFilled(cell: RawCell): boolean {
  return textOf(cell) !== '';
}

/**
 * A file's rows that are not empty. Only one block is held as cells at a time, since as strings
 * on the heap a file takes ten times its size.
 */
export class Grid {
  /** The line of each row reached so far. */
  readonly lines: number[] = [];
  progress = 0;
  readonly #unread: Iterator<Block>;
  readonly #blocks: { start: number; reload: () => RawRow[] }[] = [];
  #held: { start: number; rows: RawRow[] } = { start: 0, rows: [] };

  constructor(blocks: Iterable<Block>) {
    this.#unread = blocks[Symbol.iterator]();
  }

  /** Undefined past the end. Quick when rows are read in order. */
  row(index: number): RawRow | undefined {
    while (index >= this.lines.length) if (!this.#advance()) return undefined;
    return this.#held.rows[index - this.#held.start] ?? this.#reload(index);
  }

  line(index: number): number {
    return this.lines[index] ?? 0;
  }

  /** Reads to the end. */
  count(): number {
    while (this.#advance());
    return this.lines.length;
  }

  head(count: number): RawRow[] {
    return Array.from({ length: count }, (_, index) => this.row(index)).filter((row) => !!row);
  }

  #advance(): boolean {
    const next = this.#unread.next();
    if (next.done) return false;
    const { rows, lines, reload, progress } = next.value;
    const start = this.lines.length;
    this.#blocks.push({ start, reload });
    this.#held = { start, rows };
    for (const line of lines) this.lines.push(line);
    this.progress = progress;
    return true;
  }

  #reload(index: number): RawRow | undefined {
    const block = this.#blocks.findLast(({ start }) => start <= index);
    if (!block) return undefined;
    this.#held = { start: block.start, rows: block.reload() };
    return this.#held.rows[index - block.start];
  }
}

const DERIVED_ROWS = 500;

/** A grid whose rows are worked out from another's whenever they are needed. */
export function derivedGrid(
  count: number,
  lineAt: (index: number) => number,
  rowAt: (index: number) => RawRow,
): Grid {
  function* blocks(): Generator<Block> {
    for (let start = 0; start < count; start += DERIVED_ROWS) {
      const length = Math.min(DERIVED_ROWS, count - start);
      const reload = (): RawRow[] => Array.from({ length }, (_, at) => rowAt(start + at));
      const lines = Array.from({ length }, (_, at) => lineAt(start + at));
      yield { rows: reload(), lines, reload, progress: (start + length) / count };
    }
  }
  return new Grid(blocks());
}

const PACKED_CELLS = 16_384;
/** Room for titles and footnotes; the exact limit is checked once those are known. */
const SPARE_ROWS = 1000;

/** Builds a grid for a format that can only be parsed from start to end. */
export class GridBuilder {
  rowCount = 0;
  readonly #packed: { bytes: Uint8Array; lines: number[] }[] = [];
  #rows: RawRow[] = [];
  #lines: number[] = [];
  #cells = 0;

  add(row: RawRow, line: number): void {
    if (++this.rowCount > LIMITS.rows + SPARE_ROWS) throw tooManyRows();
    this.#rows.push(row);
    this.#lines.push(line);
    this.#cells += row.length;
    if (this.#cells >= PACKED_CELLS) this.#pack();
  }

  finish(): Grid {
    this.#pack();
    return new Grid(this.#blocks());
  }

  #pack(): void {
    const bytes = new TextEncoder().encode(JSON.stringify(this.#rows));
    this.#packed.push({ bytes, lines: this.#lines });
    this.#rows = [];
    this.#lines = [];
    this.#cells = 0;
  }

  *#blocks(): Generator<Block> {
    for (const [index, { bytes, lines }] of this.#packed.entries()) {
      const reload = (): RawRow[] => JSON.parse(new TextDecoder().decode(bytes)) as RawRow[];
      yield { rows: reload(), lines, reload, progress: (index + 1) / this.#packed.length };
    }
  }
}
