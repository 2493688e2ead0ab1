import { isProse, textOf, type Grid, type RawCell, type RawRow } from '../grid.ts';
import { NUMBER_STYLES, type NumberStyle } from '../options.ts';
import { decimalsOf, parseNumber } from '../../model/written-number.ts';
import { plainNumber } from '../values/plain-number.ts';
import { kindOf, shapeOf } from '../values/shape.ts';
import { followsGap, type Header } from './header.ts';

/** How many of the last rows may be a footer. */
export const FOOTER_ROWS = 40;

/** Indexes into the grid. */
export interface Footer {
  totals?: number;
  notes: number[];
}

const TOTAL_LABEL =
  /(?<!\p{L})(?:(?:sub)?tota(?:ls?|le|les|al|ux)|totalt|sum|summ[ae]|somme|suma|(?:ins)?gesamt\p{L}*|ergebnis|razem|celkem|yhteensä|toplam|итого|всего)(?!\p{L})|[合总總][計计]/iu;

const NOTE_START =
  /^(?:(?:data )?(?:sources?|notes?|footnotes?|quelle|fuente|fonte|bron|hinweis|stand)\s*:|(?:generated|exported|printed|downloaded|created|last updated|data from|report generated)[ :]|end of (?:report|file|data)|copyright |page \d+ of|\(?\d+ rows?\b|[*†‡©¹²³]|# |\(\d\) |\[\d\] |\d\) )/i;

function textsOf(row: RawRow | undefined): string[] {
  return (row ?? []).map(textOf).filter(Boolean);
}

/** The short rows at the end that begin like a note, or are sentences set apart by a gap. */
function findNotes(grid: Grid, header: Header, last: number[]): number[] {
  const names = grid.row(header.row ?? header.bodyStart) ?? [];
  const width = textsOf(names).length;
  // Where a space follows every separator, it says nothing of sentences.
  const spacedCells = String(grid.row(header.bodyStart)?.[1]).startsWith(' ');
  const cellsIn = (index: number): number =>
    !spacedCells && isProse(grid.row(index) ?? []) ? 1 : textsOf(grid.row(index)).length;
  const isShort = (index: number): boolean => cellsIn(index) <= Math.max(1, width / 2);
  const short = last.slice(last.findLastIndex((index) => !isShort(index)) + 1);
  const body = last.slice(1, last.length - short.length);
  const spaced = body.length > 0 && body.every((index) => followsGap(grid, index));

  const start = short.findIndex((index) => {
    const texts = textsOf(grid.row(index));
    const text = cellsIn(index) === 1 ? texts.join(', ') : (texts[0] ?? '');
    if (index === header.bodyStart) return false;
    const apart = !spaced && followsGap(grid, index);
    if (NOTE_START.test(text)) return apart || (width > 1 && /[ :]/.test(text));
    const sentence = /:$|\S \S+ \S+ \S|\S \S+\.$/.test(text) && kindOf(shapeOf(text)) === 'text';
    return width > 1 && apart && sentence && (cellsIn(index) === 1 || text.endsWith(':'));
  });
  return start < 0 ? [] : short.slice(start);
}

function numberIn(cell: RawCell, style: NumberStyle): number | undefined {
  if (typeof cell === 'number') return cell;
  const text = textOf(cell);
  return (style === 'point' ? plainNumber(text) : undefined) ?? parseNumber(text)?.[style];
}

/** For each number in the row, whether it is the sum of the column above it. */
function checkSums(grid: Grid, start: number, end: number, style: NumberStyle): boolean[] {
  const claims = (grid.row(end) ?? []).flatMap((cell, column) => {
    const total = numberIn(cell, style);
    const { digits = '', unit } = parseNumber(textOf(cell)) ?? {};
    const decimals = decimalsOf(digits, style) + (unit === '%' ? 2 : 0);
    return total === undefined
      ? []
      : [{ column, total, decimals, sum: 0, least: Infinity, most: -Infinity }];
  });
  for (let index = start; index < end; index++) {
    const row = grid.row(index) ?? [];
    for (const claim of claims) {
      const value = numberIn(row[claim.column], style);
      if (value === undefined) continue;
      claim.sum += value;
      claim.least = Math.min(claim.least, value);
      claim.most = Math.max(claim.most, value);
    }
  }
  return claims.flatMap(({ total, decimals, sum, least, most }) => {
    // The rows may have been rounded after they were summed.
    const rounding = decimals > 0 ? Math.sqrt(end - start) * 10 ** -decimals : 0;
    if (Math.abs(sum - total) <= rounding + Math.abs(total) * 1e-9) return [true];
    // A totals row gives the mean of a price or a rate, which proves nothing either way.
    return total >= least && total <= most ? [] : [false];
  });
}

function isTotals(grid: Grid, start: number, index: number): boolean {
  const texts = textsOf(grid.row(index)).filter((text) => text.length < 40);
  // "Total Gym" is a product, so a longer label must lead its row and follow several.
  const leads = index > start + 1 && TOTAL_LABEL.test(texts[0] ?? '');
  const exact = texts.some(
    (text) => /^(?:grand )?[\s:*]*$/i.test(text.replace(TOTAL_LABEL, '')) && TOTAL_LABEL.test(text),
  );
  if (index === start || !(leads || exact)) return false;
  return NUMBER_STYLES.some((style) => {
    const sums = checkSums(grid, start, index, style);
    return sums.length > 0 && sums.every(Boolean);
  });
}

export function findFooter(grid: Grid, header: Header, last: number[]): Footer {
  const notes = findNotes(grid, header, last);
  const index = last.at(-1 - notes.length);
  return index !== undefined && isTotals(grid, header.bodyStart, index)
    ? { totals: index, notes }
    : { notes };
}
