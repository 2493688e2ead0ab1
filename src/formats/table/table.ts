import { isTemporal } from '../../model/column.ts';
import type { Cell } from '../../model/row.ts';
import { trimmed, type RawCell } from '../grid.ts';
import type { ReadOptions } from '../options.ts';
import { reshape } from '../reshape/reshape.ts';
import type { Detected, Table } from '../types.ts';
import { readValue } from '../values/read-value.ts';
import { columnNotices } from './column-notices.ts';
import { planColumns, type ColumnPlan } from './columns.ts';
import type { Frame } from './frame.ts';
import { listMisfits } from './misfits.ts';
import { savedRowsOf } from './saved-rows.ts';
import type { Sheet } from './sheet.ts';
import { evidenceIn } from './typing.ts';

const REMEMBERED_CELLS = 5000;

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
  frame: Frame,
  timeZone: string,
): (cell: RawCell) => Cell {
  const rules = { type: column.type, ...spelling, timeZone };
  const verbatim = column.type === 'text' && frame.declared !== undefined;
  const read = (cell: RawCell): Cell => {
    const value = typeof cell === 'string' && !verbatim ? trimmed(cell) : cell;
    return value == null || value === '' ? null : (readValue(value, rules) ?? null);
  };
  return column.type === 'date' || column.type === 'boolean' ? remembering(read) : read;
}

/** `stackColumn` is set if the sheets are to be stacked. */
export function buildTable(
  given: [Sheet, ...Sheet[]],
  options: ReadOptions,
  stackColumn?: string,
): Omit<Table, 'reread'> {
  const { frame, sheets, reshaping } = reshape(given, options, stackColumn);
  const { grid } = frame;
  const [first] = sheets;

  const allPlans = planColumns(frame, options);
  const plans = allPlans.filter(({ column }) => !column.omitted);
  const timeZone = frame.declared?.timeZone ?? options.timeZone ?? 'UTC';
  const readers = plans.map((plan) => ({
    at: plan.position,
    read: cellReader(plan, frame, timeZone),
  }));
  const range = <Absent>(absent: Absent, start?: number, end?: number): (Cell | Absent)[][] =>
    frame.rows.slice(start, end).map((index) => {
      const row = grid.row(index) ?? [];
      return readers.map(({ at, read }) => (row[at] == null ? absent : read(row[at])));
    });

  const headerRow = first.header.row === undefined ? 'none' : first.grid.line(first.header.row);
  return {
    options,
    detected: {
      ...first.parsed.detected,
      ...(!first.parsed.names && { headerRow }),
      ...spellingsUsed(plans),
      timeZone,
    },
    columns: plans.map(({ column }) => column),
    allColumns: allPlans.map(({ column }) => column),
    notices: [...frame.notices, ...columnNotices(plans, frame.headings.findLastIndex(Boolean) + 1)],
    questions: [...frame.questions, ...plans.flatMap(({ question }) => question ?? [])],
    rowCount: frame.rows.length,
    reshaping,
    saved: sheets.map((sheet) => ({ sheet: sheet.name, rowCount: sheet.grid.count() })),
    rows: (start, end) => range(null, start, end),
    patches: (start, end) => range(frame.sparse ? undefined : null, start, end),
    line: (row) => grid.line(frame.rows[row] ?? -1),
    savedRows: (start, end, name) =>
      savedRowsOf(sheets.find((sheet) => sheet.name === name) ?? first, start, end),
    misfits: (limit) => listMisfits(frame, plans, limit),
  };
}
