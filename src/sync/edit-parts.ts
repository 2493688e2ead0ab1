// A large edit of rows travels as several, so that none outlasts Supabase's 8 s for a statement.
import type { Cells } from '../model/row.ts';
import type { Edit, Outcome, RowEdit } from './edit.ts';

const PART_BYTES = 1_000_000;
/** However little is written to a row, the database rewrites and publishes all of it. */
const ROW_BYTES = 400;
/** The parts of an edit differ in this many of their ids' last hexadecimal digits. */
const PART_DIGITS = 4;

const encoder = new TextEncoder();

/** The same edit always gives the same parts, of which the first has its id. */
export function splitEdit<Whole extends Edit>(edit: Whole): Whole[] {
  if (!('rows' in edit)) return [edit];
  let part = noRows();
  const parts = [part];
  let used = 0;

  function partWithRoomFor(cells: Cells): RowEdit {
    const bytes = ROW_BYTES + encoder.encode(JSON.stringify(cells)).length;
    if (used > 0 && used + bytes > PART_BYTES) {
      parts.push((part = noRows()));
      used = 0;
    }
    used += bytes;
    return part;
  }

  // In the order in which the database applies them, since each may free a key for the next.
  for (const id of edit.rows.remove) partWithRoomFor({}).remove.push(id);
  for (const row of edit.rows.patch) partWithRoomFor(row[1]).patch.push(row);
  for (const row of edit.rows.add) partWithRoomFor(row[1]).add.push(row);
  return parts.map((rows, index) => ({ ...edit, id: partId(edit.id, index), rows }));
}

/** What the ids of one edit's parts have in common. */
export function wholeIdOf(id: string): string {
  return id.slice(0, -PART_DIGITS);
}

export function joinOutcomes(parts: Edit[], outcomes: Outcome[]): Outcome {
  if (outcomes.length === 1) return outcomes[0]!;
  const last = outcomes.findLast(({ answer }) => answer)?.answer;
  const ids = parts.flatMap(
    (part, index) => outcomes[index]?.answer?.ids ?? rowsOf(part).add.map(([id]) => id),
  );
  const unsaved = outcomes.flatMap((outcome) => outcome.unsaved ?? []);
  const left = unsaved.map(({ edit }) => rowsOf(edit));
  const rows = {
    add: left.flatMap(({ add }) => add),
    patch: left.flatMap(({ patch }) => patch),
    remove: left.flatMap(({ remove }) => remove),
  };
  const [first] = unsaved;
  return {
    answer: last && { seq: last.seq, ids },
    unsaved: first && { message: first.message, edit: { ...first.edit, rows } as Edit },
  };
}

function noRows(): RowEdit {
  return { add: [], patch: [], remove: [] };
}

function rowsOf(edit: Edit): RowEdit {
  return 'rows' in edit ? edit.rows : noRows();
}

function partId(id: string, index: number): string {
  const digits = (Number.parseInt(id.slice(-PART_DIGITS), 16) + index) % 16 ** PART_DIGITS;
  return wholeIdOf(id) + digits.toString(16).padStart(PART_DIGITS, '0');
}
