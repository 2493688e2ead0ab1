import { formatCount } from '../../model/format.ts';
import { quote } from '../errors.ts';
import { textOf, type Grid } from '../grid.ts';
import type { ReadOptions } from '../options.ts';
import type { Notice } from '../types.ts';
import { TYPE_NOUNS } from '../values/read-value.ts';
import type { ColumnPlan } from './columns.ts';
import type { Header } from './header.ts';
import type { Scan } from './scan.ts';

function startOf(grid: Grid, index: number): string {
  return quote((grid.row(index) ?? []).map(textOf).filter(Boolean).join(', '));
}

export function* headerNotices(grid: Grid, { row, bodyStart }: Header): Generator<Notice> {
  const option = 'headerRow';
  if (row === undefined) {
    const message = 'The first row looks like data, so the columns were numbered.';
    yield { code: 'no-header', message, option };
  } else if (row > 0) {
    const message = `Skipped ${formatCount(row, 'line')} above the header on line ${grid.line(row)}, starting ${startOf(grid, 0)}.`;
    yield { code: 'title-lines', message, option };
  }
  if (row !== undefined && bodyStart > row + 1) {
    const message = `Skipped line ${grid.line(row + 1)}, which holds units or a rule: ${startOf(grid, row + 1)}.`;
    yield { code: 'subheader', message, option };
  }
}

export function* rowNotices(grid: Grid, scan: Scan, options: ReadOptions): Generator<Notice> {
  const { footer, repeatedHeaders } = scan;
  if (repeatedHeaders.length > 0) {
    const message = `Skipped ${formatCount(repeatedHeaders.length, 'repeat')} of the header, from line ${repeatedHeaders[0]}.`;
    yield { code: 'repeated-header', message };
  }
  const last = scan.rows.at(-1);
  if (footer.totals !== undefined && !options.keepTotals) {
    const message = `Left out the totals row on line ${grid.line(footer.totals)}.`;
    yield { code: 'totals-row', message, option: 'keepTotals' };
  } else if (last && /^(?:grand )?totals?:?$/i.test(textOf(grid.row(last)?.[0]))) {
    const message = `Line ${grid.line(last)} is labelled as a total but does not hold the columns' sums, so it was kept.`;
    yield { code: 'totals-row', message };
  }
  const [note] = footer.notes;
  if (note !== undefined && !options.keepFootnotes) {
    const message = `Left out ${formatCount(footer.notes.length, 'footnote')} from line ${grid.line(note)}, starting ${startOf(grid, note)}.`;
    yield { code: 'footnotes', message, option: 'keepFootnotes' };
  }
}

export function* columnNotices(plans: ColumnPlan[], headerWidth: number): Generator<Notice> {
  for (const { column, position, profile } of plans) {
    const name = quote(column.name);
    if (headerWidth > 0 && position >= headerWidth) {
      const [first] = profile.where(() => true).examples;
      const message = `Line ${first?.line} has more cells than the header; they are in the new column ${name}.`;
      yield { code: 'extra-cells', message };
    }
    if (column.type === 'number' && profile.units.size > 1) {
      const message = `Column ${name} mixes ${[...profile.units].join(' and ')}; the amounts were not converted.`;
      yield { code: 'mixed-units', message };
    }
    if (column.type === 'number' && column.nearly) {
      const message = `Column ${name} was read as numbers, but they could be dates; if so, change its type to ${column.nearly.type}.`;
      yield { code: 'nearly', message, option: 'columns' };
    }
    const [misfit] = column.nearly?.misfits.examples ?? [];
    if (column.nearly && misfit) {
      const more = column.nearly.misfits.count - 1;
      const others =
        more > 0 ? `, nor ${more === 1 ? 'is' : 'are'} ${formatCount(more, 'other value')}` : '';
      const message = `Column ${name} is text because ${quote(misfit.value)} on line ${misfit.line} is not ${TYPE_NOUNS[column.nearly.type]}${others}.`;
      yield { code: 'nearly', message, option: 'columns' };
    }
  }
}
