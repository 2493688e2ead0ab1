import Papa from 'papaparse';
import type { Separator } from '../options.ts';

export const DELIMITERS: Record<Separator, string> = {
  comma: ',',
  semicolon: ';',
  tab: '\t',
  pipe: '|',
  none: '\0',
};

export interface Split {
  rows: string[][];
  /** Whether it stopped at a row whose quotes do not pair up. */
  broken: boolean;
}

export function countOf(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

export function quoteCell(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/**
 * Rewrites the quoting that people and lax programs produce as the kind that the parser takes:
 * spaces around the quotes, Excel's `="007"`, `\"` for a quote, and `"Big" Jim`.
 */
function mendQuotes(text: string, delimiter: string): string {
  const end = `(?=[${delimiter}\n]|$)`;
  const cell = new RegExp(
    `(?<=^|[${delimiter}\n])(?: *=?(?<proper>"[^"]*(?:""[^"]*)*") *${end}` +
      String.raw`| *"(?<escaped>[^"\\]*(?:\\.[^"\\]*)+)" *${end}` +
      `| *(?<stray>(?:"[^"${delimiter}\n]*"[^"${delimiter}\n]*)+)${end}` +
      `|"[^]*)`,
    'g',
  );
  return text.replace(cell, (unclosed, proper?: string, escaped?: string, stray?: string) => {
    if (escaped) return quoteCell(escaped.replaceAll('\\"', '"'));
    return proper ?? (stray ? quoteCell(stray.replace(/^"(.*)"$/, '$1')) : unclosed);
  });
}

/** Rewrites the cells in which a backslash escapes quotes and itself. */
function withoutBackslashes(text: string, delimiter: string): string {
  const cell = new RegExp(
    String.raw`(?<=^|[${delimiter}\n])"([^"\\]*(?:\\[^][^"\\]*)*)"(?=[${delimiter}\n]|$)`,
    'g',
  );
  return text.replace(cell, (_, inside: string) => quoteCell(inside.replace(/\\(["\\])/g, '$1')));
}

function parse(text: string, delimiter: string): Split {
  // Papa's fast mode, which uses `split`, is the slower one on today's engines.
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false });
  const { data, errors } = parser.parse(text, 0, false) as Papa.ParseResult<string[]>;
  // The parser outlives minor collections; emptying its array lets the rows die young.
  const rows = data.splice(0);
  const [error] = errors;
  return { rows: error ? rows.slice(0, error.row) : rows, broken: error !== undefined };
}

/** Most blocks of a large file have no quotes, and this cuts those sooner than the parser does. */
function splitUnquoted(text: string, delimiter: string): string[][] {
  const rows: string[][] = [];
  let nextCut = text.indexOf(delimiter);
  const cells: string[] = [];
  for (let start = 0; start <= text.length;) {
    const lineBreak = text.indexOf('\n', start);
    const end = lineBreak < 0 ? text.length : lineBreak;
    let count = 0;
    for (; nextCut >= 0 && nextCut < end; nextCut = text.indexOf(delimiter, start)) {
      cells[count++] = text.slice(start, nextCut);
      start = nextCut + 1;
    }
    cells[count++] = text.slice(start, end);
    rows.push(cells.slice(0, count));
    start = end + 1;
  }
  return rows;
}

function splitQuoted(text: string, delimiter: string): Split {
  const padded = new RegExp(`(?:^|[${delimiter}\n])(?: +|=)"`).test(text);
  const split = padded ? undefined : parse(text, delimiter);
  return split && !split.broken ? split : parse(mendQuotes(text, delimiter), delimiter);
}

function widthsIn({ rows }: Split): number {
  return new Set(rows.filter((row) => row.join('') !== '').map((row) => row.length)).size;
}

/** `"24\", cracked"` is one cell and `"C:\",5` two, so the reading with the evener rows wins. */
function splitWithBackslashes(text: string, delimiter: string): Split {
  const usual = splitQuoted(text, delimiter);
  const escaped = splitQuoted(withoutBackslashes(text, delimiter), delimiter);
  const lead = escaped.rows.length - usual.rows.length;
  return lead > 0 || (lead === 0 && widthsIn(escaped) < widthsIn(usual)) ? escaped : usual;
}

/** Exports wrap text as a formula, so that a spreadsheet does not take it for a number. */
function unwrapped(cell: string): string {
  return /^="(?:[^"]|"")*"$/.test(cell) ? cell.slice(2, -1).replaceAll('""', '"') : cell;
}

export function splitRows(written: string, delimiter: string): Split {
  const text = written.includes('\r') ? written.replace(/\r\n?/g, '\n') : written;
  if (text !== '' && !text.includes('"'))
    return { rows: splitUnquoted(text, delimiter), broken: false };
  const split = (text.includes('\\"') ? splitWithBackslashes : splitQuoted)(text, delimiter);
  if (!text.includes('"=""')) return split;
  return { ...split, rows: split.rows.map((row) => row.map(unwrapped)) };
}
