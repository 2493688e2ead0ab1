import { formatCount } from '../../model/format.ts';
import { quote } from '../errors.ts';
import { derivedGrid, isFilled, textOf, type RawCell } from '../grid.ts';
import { nameKey } from '../names.ts';
import { positionsIn, sourcesOf, type Frame } from '../table/frame.ts';
import { bodyOf } from '../table/scan.ts';
import type { Sheet } from '../table/sheet.ts';
import type { Notice, Reshaping } from '../types.ts';
import { Shape } from '../values/shape.ts';

const SAMPLED_ROWS = 1000;

/** Whether each label is written once, at the head of its group, and groups are the rule. */
function headsGroups(cells: string[]): boolean {
  const labels = cells.filter(Boolean);
  const heads = cells.filter((text, at) => text !== '' && cells[at + 1] === '');
  const repeats = labels.some((text, at) => text === labels[at - 1]);
  return cells[0] !== '' && !repeats && heads.length * 2 >= labels.length;
}

/** The columns of labels that have blanks under a value. */
function columnOffers(frame: Frame): Reshaping['fillDown'] {
  // A program that leaves out a key or exports a blank means it.
  if (frame.sparse ?? frame.declared) return [];
  const sources = sourcesOf(frame);
  const sample = frame.rows.slice(0, SAMPLED_ROWS).map((index) => frame.grid.row(index) ?? []);
  const positions = positionsIn(frame);
  const offers: Reshaping['fillDown'] = [];
  for (const [place, position] of positions.entries()) {
    const profile = frame.profiles[position];
    const blanks = frame.rows.length - (profile?.count ?? 0);
    if (!profile || blanks === 0 || profile.count === 0) continue;
    const amounts = profile.where((shape) => shape & (Shape.point | Shape.comma)).count;
    if (amounts * 2 > profile.count && !profile.onlyYears && place > 0) continue;
    const cells = sample.map((row) => textOf(row[position]));
    if (!cells.some((text, at) => text !== '' && cells[at + 1] === '')) continue;
    // Groups nest from the left, and a finer label follows them. A blank further right is a blank.
    const leads = offers.filter(({ evident }) => evident).length === place;
    const hasFiner = positions
      .slice(place + 1, place + 3)
      .some((it) => (frame.profiles[it]?.count ?? 0) > profile.count);
    const isLabel = amounts * 2 <= profile.count || profile.onlyYears;
    const evident = leads && hasFiner && isLabel && headsGroups(cells);
    offers.push({ source: sources[position]!, blanks, evident });
  }
  return offers;
}

export function fillDownOffers({ frame, sections }: Sheet): Reshaping['fillDown'] {
  const ofSections = sections
    ? [{ source: sections.source, blanks: sections.names.size, evident: true }]
    : [];
  return [...ofSections, ...columnOffers(frame)];
}

export function fillDown(frame: Frame, names: string[] = []): Frame {
  const { grid, rows } = frame;
  const columns = sourcesOf(frame).flatMap((source, position) =>
    names.map(nameKey).includes(nameKey(source))
      ? { source, position, cells: [] as RawCell[], filled: 0 }
      : [],
  );
  if (columns.length === 0) return frame;
  for (const index of rows) {
    const row = grid.row(index) ?? [];
    for (const column of columns) {
      const [cell, above] = [row[column.position], column.cells.at(-1)];
      const takesAbove = !isFilled(cell) && isFilled(above);
      column.cells.push(takesAbove ? above : cell);
      if (takesAbove) column.filled++;
    }
  }

  const filled = derivedGrid(
    rows.length,
    (at) => grid.line(rows[at]!),
    (at) => {
      const row = [...(grid.row(rows[at]!) ?? [])];
      for (const { position, cells } of columns) row[position] = cells[at];
      return row;
    },
  );
  const notices = columns
    .filter((column) => column.filled > 0)
    .map((column): Notice => {
      const message = `Filled ${formatCount(column.filled, 'blank')} in ${quote(column.source)} from above.`;
      return { code: 'reshaped', message };
    });
  return {
    ...frame,
    ...bodyOf(filled, 0),
    grid: filled,
    notices: [...frame.notices, ...notices],
    placeOf: (at, position) => frame.placeOf(rows[at]!, position),
  };
}

/** Turns the headings of a sheet's sections into a first column, if the options ask for it. */
export function withSections({ frame, sections, chosen }: Sheet): Frame {
  if (!sections?.isColumn) return frame;
  const rows = frame.rows.filter((index) => !sections.headings.has(index) || chosen.get(index));
  const grid = derivedGrid(
    rows.length,
    (at) => frame.grid.line(rows[at]!),
    (at) => [sections.names.get(rows[at]!), ...(frame.grid.row(rows[at]!) ?? [])],
  );
  const message = `The headings of the sections became the column ${quote(sections.source)}.`;
  const positions = positionsIn(frame);
  return {
    ...frame,
    ...bodyOf(grid, 0),
    grid,
    headings: [
      sections.source,
      ...sourcesOf(frame).map((name, at) => (positions.includes(at) ? name : '')),
    ],
    formats: [undefined, ...(frame.formats ?? [])],
    units: [undefined, ...(frame.units ?? [])],
    notices: [...frame.notices, { code: 'reshaped', message }],
    placeOf: (at, position) => frame.placeOf(rows[at]!, Math.max(position - 1, 0)),
  };
}
