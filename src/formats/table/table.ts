import { isTemporal } from '../../model/column.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Cell } from '../../model/row.ts';
import { checkCell, tooManyColumns } from '../errors.ts';
import { textOf, trimmed, type RawCell, type Source } from '../grid.ts';
import type { ReadOptions } from '../options.ts';
import type { Detected, OnProgress, Table } from '../types.ts';
import { readValue } from '../values/reading.ts';
import { planColumns, type ColumnPlan } from './columns.ts';
import { findHeader, type Header } from './header.ts';
import { columnNotices, headerNotices, rowNotices } from './notices.ts';
import { scanGrid, withRows, type Scan } from './scan.ts';
import { evidenceIn } from './typing.ts';

const REMEMBERED_CELLS = 5000;

/** Each source's last scan, which holds until the header moves. */
const scans = new WeakMap<Source, { header: Header; scan: Scan }>();

function scanOnce(source: Source, header: Header, onProgress?: OnProgress): Scan {
  const last = scans.get(source);
  if (last && last.header.row === header.row && last.header.bodyStart === header.bodyStart) {
    return last.scan;
  }
  const scan = scanGrid(source.grid, header, Boolean(source.names ?? source.declared), onProgress);
  scans.set(source, { header, scan });
  return scan;
}

function headingsOf({ grid, names }: Source, header: Header): string[] {
  if (names || header.row === undefined) return names ?? [];
  const headings = Array.from(grid.row(header.row) ?? [], textOf);
  if (headings.findLastIndex(Boolean) >= LIMITS.columns)
    throw tooManyColumns(grid.line(header.row));
  for (const heading of headings) checkCell(heading, grid.line(header.row));
  return headings.slice(0, LIMITS.columns);
}

function spellingsUsed(plans: ColumnPlan[]): Pick<Detected, 'numberStyle' | 'dateOrder'> {
  const numbers = plans.find(
    (it) => it.column.type === 'number' && evidenceIn(it.profile).numberStyle,
  );
  const dates = plans.find((it) => isTemporal(it.column.type) && evidenceIn(it.profile).dateOrder);
  return { numberStyle: numbers?.spelling.numberStyle, dateOrder: dates?.spelling.dateOrder };
}

/** Days and booleans are slow to read, and few. */
function remembering(read: (cell: RawCell) => Cell): (cell: RawCell) => Cell {
  const cells = new Map<RawCell, Cell>();
  return (raw) => {
    const known = cells.get(raw);
    if (known !== undefined) return known;
    const cell = read(raw);
    if (cells.size < REMEMBERED_CELLS) cells.set(raw, cell);
    return cell;
  };
}

function cellReader(
  { column, spelling }: ColumnPlan,
  source: Source,
  timeZone: string,
): (cell: RawCell) => Cell {
  const reading = { type: column.type, ...spelling, timeZone };
  const verbatim = column.type === 'text' && source.declared !== undefined;
  const read = (cell: RawCell): Cell => {
    const value = typeof cell === 'string' && !verbatim ? trimmed(cell) : cell;
    return value == null || value === '' ? null : (readValue(value, reading) ?? null);
  };
  return column.type === 'date' || column.type === 'boolean' ? remembering(read) : read;
}

export function buildTable(
  source: Source,
  options: ReadOptions,
  onProgress?: OnProgress,
): Omit<Table, 'reread'> {
  const { grid } = source;
  const header = source.names
    ? { bodyStart: 0 }
    : findHeader(grid, source.declared ? { headerRow: 1, ...options } : options);
  const headings = headingsOf(source, header);
  const scan = scanOnce(source, header, onProgress);
  const { totals, notes } = scan.footer;
  const body = withRows(scan, grid, [
    ...(options.keepTotals && totals !== undefined ? [totals] : []),
    ...(options.keepFootnotes ? notes : []),
  ]);

  const allPlans = planColumns(source, headings, body, options);
  const plans = allPlans.filter(({ column }) => !column.omitted);
  const timeZone = source.declared?.timeZone ?? options.timeZone ?? 'UTC';
  const readers = plans.map((plan) => ({
    at: plan.position,
    read: cellReader(plan, source, timeZone),
  }));
  const range = <Absent>(absent: Absent, start?: number, end?: number): (Cell | Absent)[][] =>
    body.rows.slice(start, end).map((index) => {
      const row = grid.row(index) ?? [];
      return readers.map(({ at, read }) => (row[at] == null ? absent : read(row[at])));
    });

  const headerRow = header.row === undefined ? 'none' : grid.line(header.row);
  const detectedHeader = !source.names && options.headerRow === undefined;
  return {
    options,
    detected: {
      ...source.detected,
      ...(!source.names && { headerRow }),
      ...spellingsUsed(plans),
      timeZone,
    },
    columns: plans.map(({ column }) => column),
    allColumns: allPlans.map(({ column }) => column),
    notices: [
      ...(source.notices ?? []),
      ...(detectedHeader ? headerNotices(grid, header) : []),
      ...rowNotices(grid, scan, options),
      ...columnNotices(plans, headings.findLastIndex(Boolean) + 1),
    ],
    questions: [...(source.questions ?? []), ...plans.flatMap(({ question }) => question ?? [])],
    rowCount: body.rows.length,
    rows: (start, end) => range(null, start, end),
    patches: (start, end) => range(source.sparse ? undefined : null, start, end),
    line: (row) => grid.line(body.rows[row] ?? -1),
  };
}
