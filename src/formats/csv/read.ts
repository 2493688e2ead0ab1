import { formatBytes } from '../../model/format.ts';
import { decode, sampleOf } from '../bytes.ts';
import { readText } from '../encoding.ts';
import { FormatError } from '../errors.ts';
import { Grid, isFilled, type Block, type ParsedFile } from '../grid.ts';
import { SEPARATORS, type ReadOptions } from '../options.ts';
import { detectSeparator } from './separator.ts';
import { countOf, DELIMITERS, splitRows } from './split.ts';

const BLOCK_BYTES = 1 << 15;
/** A quote still open after this much is not a long cell. */
const LONGEST_ROW_BYTES = 1 << 23;
const [LF, CR] = [10, 13];

function nextLine(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at < bytes.length && bytes[at] !== LF && bytes[at] !== CR) at++;
  return Math.min(at + (bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1), bytes.length);
}

function unclosedQuote(line: number): FormatError {
  return new FormatError({
    code: 'unclosed-quote',
    problem: `A quote opened on line ${line} is not closed where its cell ends.`,
    advice: 'Close it or remove it; inside a quoted cell, write a quote twice ("").',
    line,
  });
}

function lineTooLong(): FormatError {
  return new FormatError({
    code: 'too-large',
    problem: `The file has a line longer than the limit of ${formatBytes(LONGEST_ROW_BYTES)}.`,
    advice: 'Check that it is a table with one row to a line.',
  });
}

/** The whole rows that follow `start`: at least one, and about a block's worth. */
function takeRows(
  bytes: Uint8Array,
  start: number,
  line: number,
  delimiter: string,
): { rows: string[][]; end?: number; quoted: boolean } {
  for (let size = BLOCK_BYTES; ; size *= 2) {
    const end = nextLine(bytes, start + size);
    if (end - start > size + LONGEST_ROW_BYTES) throw lineTooLong();
    const text = decode(bytes.subarray(start, end));
    const { rows, broken } = splitRows(text, delimiter);
    const quoted = text.includes('"');
    if (!broken)
      return { rows: /[\r\n]/.test(text.at(-1) ?? '') ? rows.slice(0, -1) : rows, end, quoted };
    // The cut may have fallen inside a quoted cell, so that row starts the next block.
    if (rows.length > 0) return { rows, quoted };
    if (end === bytes.length || size > LONGEST_ROW_BYTES) throw unclosedQuote(line);
  }
}

function* blocksOf(bytes: Uint8Array, from: number, delimiter: string): Generator<Block> {
  let line = from === 0 ? 1 : 2;
  for (let start = from; start < bytes.length;) {
    const taken = takeRows(bytes, start, line, delimiter);
    const firstLine = line;
    const rows: string[][] = [];
    const lines: number[] = [];
    for (const row of taken.rows) {
      if (row.some(isFilled)) {
        rows.push(row);
        lines.push(line);
      }
      line++;
      if (taken.quoted) for (const cell of row) line += countOf(cell, '\n');
    }

    let end = taken.end ?? start;
    if (!taken.end) for (let at = firstLine; at < line; at++) end = nextLine(bytes, end);
    yield {
      rows,
      lines,
      reload: reloader(bytes.subarray(start, end), delimiter),
      progress: end / bytes.length,
    };
    start = end;
  }
}

// Made out here, so that the closure holds on to the bytes and not to the rows.
function reloader(bytes: Uint8Array, delimiter: string): Block['reload'] {
  return () => splitRows(decode(bytes), delimiter).rows.filter((row) => row.some(isFilled));
}

export function read(file: Uint8Array, options: ReadOptions): ParsedFile {
  const { bytes, encoding, ...doubts } = readText(file, options.encoding);
  const sample = sampleOf(bytes);
  const stated = /^"?sep=([,;\t|])"?[,;\t| ]*(?:[\r\n]|$)/i.exec(sample)?.[1];
  const separator =
    options.separator ??
    SEPARATORS.find((name) => DELIMITERS[name] === stated) ??
    (options.format === 'tsv' ? 'tab' : detectSeparator(sample));
  const grid = new Grid(blocksOf(bytes, stated ? nextLine(bytes, 0) : 0, DELIMITERS[separator]));
  const format = separator === 'tab' ? 'tsv' : 'csv';
  return { grid, detected: { format, sheets: [], encoding, separator }, ...doubts };
}
