import { isTemporal } from '../../model/column.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Cell } from '../../model/row.ts';
import { checkCell, tooManyColumns } from '../errors.ts';
import { textOf, trimmed, type RawCell, type ParsedFile } from '../grid.ts';
import type { ReadOptions } from '../options.ts';
import type { Detected, OnProgress, Table } from '../types.ts';
import { readValue } from '../values/read-value.ts';
import { planColumns, type ColumnPlan } from './columns.ts';
import { findHeader, type Header } from './header.ts';
import { columnNotices } from './column-notices.ts';
import { headerNotices, rowNotices } from './row-notices.ts';
import { scanGrid, type Scan, type ScanOptions } from './scan.ts';
import { evidenceIn } from './typing.ts';

const REMEMBERED_CELLS = 5000;

/** Each parsed file's last scan, which holds until the header or what is left out changes. */
const scans = new WeakMap<ParsedFile, { key: string; scan: Scan }>();

function scanOnce(
  parsed: ParsedFile,
  header: Header,
  { keepTotals = false, keepFootnotes = false, numberStyle }: ScanOptions,
  onProgress?: OnProgress,
): Scan {
  const options = { keepTotals, keepFootnotes, numberStyle };
  const key = JSON.stringify([header, options]);
  const last = scans.get(parsed);
  if (last?.key === key) return last.scan;
  const scan = scanGrid(parsed, header, options, onProgress);
  scans.set(parsed, { key, scan });
  return scan;
}

function headingsOf({ grid, names }: ParsedFile, header: Header): string[] {
  if (names || header.row === undefined) return names ?? [];
  const headings = header.names ?? Array.from(grid.row(header.row) ?? [], textOf);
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
  parsed: ParsedFile,
  timeZone: string,
): (cell: RawCell) => Cell {
  const rules = { type: column.type, ...spelling, timeZone };
  const verbatim = column.type === 'text' && parsed.declared !== undefined;
  const read = (cell: RawCell): Cell => {
    const value = typeof cell === 'string' && !verbatim ? trimmed(cell) : cell;
    return value == null || value === '' ? null : (readValue(value, rules) ?? null);
  };
  return column.type === 'date' || column.type === 'boolean' ? remembering(read) : read;
}

export function buildTable(
  parsed: ParsedFile,
  options: ReadOptions,
  onProgress?: OnProgress,
): Omit<Table, 'reread'> {
  const { grid } = parsed;
  const header = parsed.names
    ? { bodyStart: 0 }
    : findHeader(parsed, parsed.declared ? { headerRow: 1, ...options } : options);
  const headings = headingsOf(parsed, header);
  const body = scanOnce(parsed, header, options, onProgress);

  const allPlans = planColumns(parsed, headings, body, options);
  const plans = allPlans.filter(({ column }) => !column.omitted);
  const timeZone = parsed.declared?.timeZone ?? options.timeZone ?? 'UTC';
  const readers = plans.map((plan) => ({
    at: plan.position,
    read: cellReader(plan, parsed, timeZone),
  }));
  const range = <Absent>(absent: Absent, start?: number, end?: number): (Cell | Absent)[][] =>
    body.rows.slice(start, end).map((index) => {
      const row = grid.row(index) ?? [];
      return readers.map(({ at, read }) => (row[at] == null ? absent : read(row[at])));
    });

  const headerRow = header.row === undefined ? 'none' : grid.line(header.row);
  const detectedHeader = !parsed.names && options.headerRow === undefined;
  return {
    options,
    detected: {
      ...parsed.detected,
      ...(!parsed.names && { headerRow }),
      ...spellingsUsed(plans),
      timeZone,
    },
    columns: plans.map(({ column }) => column),
    allColumns: allPlans.map(({ column }) => column),
    notices: [
      ...(parsed.notices ?? []),
      ...(detectedHeader ? headerNotices(grid, header) : []),
      ...rowNotices(grid, body),
      ...columnNotices(plans, headings.findLastIndex(Boolean) + 1),
    ],
    questions: [...(parsed.questions ?? []), ...plans.flatMap(({ question }) => question ?? [])],
    rowCount: body.rows.length,
    rows: (start, end) => range(null, start, end),
    patches: (start, end) => range(parsed.sparse ? undefined : null, start, end),
    line: (row) => grid.line(body.rows[row] ?? -1),
  };
}
