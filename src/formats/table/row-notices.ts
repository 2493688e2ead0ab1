import { formatCount } from '../../model/format.ts';
import { quote } from '../errors.ts';
import { textOf, type Grid } from '../grid.ts';
import type { Notice } from '../types.ts';
import type { Header } from './header.ts';
import type { Scan } from './scan.ts';

export function startOf(grid: Grid, index: number): string {
  return quote((grid.row(index) ?? []).map(textOf).filter(Boolean).join(', '));
}

const LINES_LISTED = 8;

/** `line 4`, or `lines 4, 8 and 9`. */
export function linesOf(grid: Grid, indexes: number[]): string {
  const lines = indexes.slice(0, LINES_LISTED).map((index) => String(grid.line(index)));
  if (indexes.length > LINES_LISTED) lines.push(`${indexes.length - LINES_LISTED} more`);
  return `${indexes.length > 1 ? 'lines' : 'line'} ${new Intl.ListFormat('en-GB').format(lines)}`;
}

export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, at) => start + at);
}

export function* headerNotices(grid: Grid, header: Header): Generator<Notice> {
  const { row, bodyStart, top = row ?? bodyStart } = header;
  const option = 'headerRow';
  if (top > 0) {
    const message = `Skipped ${formatCount(top, 'line')} above the ${row === undefined ? 'table' : 'header'} on line ${grid.line(top)}, starting ${startOf(grid, 0)}.`;
    yield { code: 'title-lines', message, option };
  }
  if (row === undefined) {
    const message = 'The first row looks like data, so the columns were numbered.';
    yield { code: 'no-header', message, option };
    return;
  }
  if (top < row) {
    const message = `The columns' names were joined from ${linesOf(grid, range(top, row + 1))}.`;
    yield { code: 'stacked-header', message, option };
  }
  if (bodyStart > row + 1) {
    const message = `Skipped ${linesOf(grid, range(row + 1, bodyStart))}, as units, descriptions or a rule under the header: ${startOf(grid, row + 1)}.`;
    yield { code: 'subheader', message, option };
  }
}

/** Speaks only of the rows that are `ours`, and not the person's, to decide. */
export function* rowNotices(
  grid: Grid,
  scan: Scan,
  ours: (index: number) => boolean,
): Generator<Notice> {
  const { rest } = scan;
  const totals = {
    rows: scan.totals.rows.filter(ours),
    doubtful: scan.totals.doubtful.filter(ours),
  };
  const notes = scan.notes.filter(ours);
  const repeatedHeaders = scan.repeatedHeaders.filter(ours);
  const [repeat] = repeatedHeaders;
  if (repeat !== undefined) {
    const message = `Skipped ${formatCount(repeatedHeaders.length, 'repeat')} of the header, from line ${grid.line(repeat)}.`;
    yield { code: 'repeated-header', message };
  }
  if (totals.rows.length > 0) {
    const message = `Left out the totals ${totals.rows.length > 1 ? 'rows' : 'row'} on ${linesOf(grid, totals.rows)}.`;
    yield { code: 'totals-row', message, option: 'keepTotals' };
  }
  const [doubtful] = totals.doubtful;
  if (doubtful !== undefined) {
    const message = `Kept ${linesOf(grid, totals.doubtful)}, starting ${startOf(grid, doubtful)}. It may be a total, but that is not certain; if it is one, it is counted twice.`;
    yield { code: 'totals-row', message, option: 'rows' };
  }
  const [note] = notes;
  if (note !== undefined) {
    const message = `Left out ${formatCount(notes.length, 'footnote')} from line ${grid.line(note)}, starting ${startOf(grid, note)}.`;
    yield { code: 'footnotes', message, option: 'keepFootnotes' };
  }
  if (rest) {
    const from = `everything from line ${grid.line(rest.index)}, starting ${startOf(grid, rest.index)}`;
    const message =
      rest.cause === 'another-table'
        ? `Left out ${from}, which looks like another table. To read that one, choose its header row.`
        : `Left out ${from}, which is under the workbook's table.`;
    yield { code: 'other-table', message, option: 'keepFootnotes' };
  }
}
