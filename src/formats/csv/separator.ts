import { isFilled } from '../grid.ts';
import type { Separator } from '../options.ts';
import { kindOf, shapeOf } from '../values/shape.ts';
import { DELIMITERS, splitRows } from './split.ts';

/** A tie goes to the first, since commas also come in numbers and sentences. */
const CANDIDATES = ['tab', 'semicolon', 'pipe', 'comma'] as const;
const SAMPLED_ROWS = 200;

function isText(cell: string): boolean {
  return cell.trim() === '' || kindOf(shapeOf(cell.trim())) === 'text';
}

/** One column whose values hold the delimiter: `1,5` or `Smith, Jo` under a one-word header. */
function isOneColumn(rows: string[][], delimiter: string): boolean {
  const start = rows.findIndex((row) => row.length > 1);
  if (start === 0) return false;
  const rest = rows.slice(start);
  const split = rest.filter((row) => row.length > 1);
  // A few rows together may have a longer footer under them.
  const isBlock = split.length > 2 && rest.slice(0, split.length).every((row) => row.length > 1);
  if (split.length <= rest.length / 2 && !isBlock) return true;
  if (split.every((row) => !isText(row.join(delimiter)))) return true;
  const prose = (row: string[]): boolean =>
    row.slice(1).every((it) => it.startsWith(' ') && isText(it));
  return split.every(prose);
}

/** Higher for more rows that split, into the same number of cells, leaving less unexplained. */
function score(sample: string, delimiter: string): number {
  const rows = splitRows(sample, delimiter)
    .rows.filter((row) => row.some(isFilled))
    .slice(0, SAMPLED_ROWS);
  const split = rows.filter((row) => row.length > 1);
  if (split.length === 0 || isOneColumn(rows, delimiter)) return 0;

  const byWidth = new Map<number, number>();
  for (const { length } of split) byWidth.set(length, (byWidth.get(length) ?? 0) + 1);
  const regular = Math.max(...byWidth.values());
  const misquoted = split.filter((row) => row.some((cell) => /[,;\t|]"|"[,;\t|]/.test(cell)));
  return split.length + (regular - misquoted.length) / 2;
}

export function detectSeparator(sample: string): Separator {
  if (/^[\s,]*$/.test(sample)) return 'comma';
  const scores = CANDIDATES.map((name) => score(sample, DELIMITERS[name]));
  const best = Math.max(...scores);
  return (best > 0 && CANDIDATES[scores.indexOf(best)]) || 'none';
}
