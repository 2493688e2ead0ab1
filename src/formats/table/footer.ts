import { isProse, textOf, type Grid, type RawRow } from '../grid.ts';
import { kindOf, shapeOf } from '../values/shape.ts';
import { followsGap, type Header } from './header.ts';

/** How many of the last rows may be a footer. */
export const FOOTER_ROWS = 40;

/** Lines that no table has as a row. */
const PLAIN_NOTE =
  /^(?:(?:data )?(?:sources?|notes?|footnotes?|quelle|fuente|fonte|bron|hinweis|stand)\s*:|(?:report )?(?:generated|exported|printed|downloaded|created|last updated|data from)(?:(?: \w+)?:|(?: (?:on|at|by|from)\b.*)? (?:\d+[-/.:]\d|(?:\d\d? \w+|\w+ \d\d?,?) \d{4})| (?:on|at|by|from) .*\b\d{4}\b)|end of (?:report|file|data)\W*$|copyright (?:©|\(c\)|\d{4})|©|page \d+ of \d|\(?\d+ rows?(?: \w+ed| in set.*)?\W*$|[*†‡¹²³]+ ?\S+ \S+ \S)/i;
/** These could begin an item too, so they count only after a gap. */
const NOTE_START =
  /^(?:(?:generated|exported|printed|downloaded|created) (?:by|on|at|from|with) |confidential|[*†‡¹²³]|# |\(\d\) |\[\d\] |\d\) )/i;

function textsOf(row: RawRow | undefined): string[] {
  return (row ?? []).map(textOf).filter(Boolean);
}

/** The short rows at the end that are plainly notes, or are set apart by a gap and hold one. */
export function findNotes(grid: Grid, header: Header, last: number[]): number[] {
  const width = textsOf(header.names ?? grid.row(header.row ?? header.bodyStart)).length;
  // Where a space follows every separator, it says nothing of sentences.
  const spacedCells = String(grid.row(header.bodyStart)?.[1]).startsWith(' ');
  const cellsIn = (index: number): number =>
    !spacedCells && isProse(grid.row(index) ?? []) ? 1 : textsOf(grid.row(index)).length;
  const isShort = (index: number): boolean =>
    index !== header.bodyStart && cellsIn(index) <= Math.max(1, width / 2);
  const short = last.slice(last.findLastIndex((index) => !isShort(index)) + 1);
  const body = last.slice(1, last.length - short.length);
  const spaced = body.length > 0 && body.every((index) => followsGap(grid, index));

  // Where the lone lines since the last gap begin: a report's name may open its footer.
  let block: number | undefined;
  for (const [at, index] of short.entries()) {
    const texts = textsOf(grid.row(index));
    const isLone = cellsIn(index) === 1;
    const text = isLone ? texts.join(', ') : (texts[0] ?? '');
    if (!spaced && followsGap(grid, index)) block ??= at;
    if (!isLone && !text.endsWith(':')) {
      if (block === at && PLAIN_NOTE.test(`${text}:`)) return short.slice(at);
      block = undefined;
      continue;
    }
    const isApart = block !== undefined;
    if (PLAIN_NOTE.test(text) && (isApart || width > 1)) return short.slice(block ?? at);
    const sentence = /:$|\S \S+ \S+ \S|\S \S+\.$/.test(text) && kindOf(shapeOf(text)) === 'text';
    if (isApart && (NOTE_START.test(text) || (width > 1 && sentence))) return short.slice(block);
    if (width === 1) block = undefined;
  }
  return [];
}
