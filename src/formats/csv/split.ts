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

function parse(text: string, delimiter: string): Split {
  // Papa's fast mode, which uses `split`, is the slower one on today's engines.
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false });
  const { data, errors } = parser.parse(text, 0, false) as Papa.ParseResult<string[]>;
  // The parser outlives minor collections; emptying its array lets the rows die young.
  const rows = data.splice(0);
  const [error] = errors;
  return { rows: error ? rows.slice(0, error.row) : rows, broken: error !== undefined };
}

export function splitRows(written: string, delimiter: string): Split {
  const text = written.includes('\r') ? written.replace(/\r\n?/g, '\n') : written;
  const padded = text.includes('"') && new RegExp(`(?:^|[${delimiter}\n])(?: +|=)"`).test(text);
  const split = padded ? undefined : parse(text, delimiter);
  return split && !split.broken ? split : parse(mendQuotes(text, delimiter), delimiter);
}
