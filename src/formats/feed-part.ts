import type { Column, ColumnDraft } from '../model/column.ts';
import type { FeedTarget } from '../model/feed.ts';
import { isSamePart, partColumnOf, type Confinement } from '../model/part.ts';
import { FormatError, quote } from './errors.ts';
import { nameKey } from './names.ts';
import type { Table } from './types.ts';

const CHECKED_ROWS = 2000;

/** What a script or `push` asks to be confined to. Columns are named as the sender knows them. */
export interface FeedScope {
  part?: { column: string; value: string };
  span?: string;
}

function columnCalled(name: string, { columns, former_names }: FeedTarget): Column | undefined {
  const isCalled = (it: { name: string }): boolean => nameKey(it.name) === nameKey(name);
  const formerId = former_names.find(isCalled)?.id;
  return (
    columns.find((it) => it.name === name) ??
    columns.find(isCalled) ??
    columns.find(({ id }) => id === formerId)
  );
}

/** The scope under its columns' present names. A key that has a part needs none to be named. */
export function confinementOf(
  { part, span }: FeedScope,
  target: FeedTarget,
  table?: Table,
): Confinement {
  const present = (name: string): string =>
    columnCalled(name, target)?.name ??
    table?.columns.find((it) => nameKey(it.name) === nameKey(name))?.name ??
    name;
  const own = partColumnOf(target)?.name;
  if (part && own !== undefined && present(part.column) !== own) {
    throw new FormatError({
      code: 'bad-option',
      problem: `${quote(target.name)} is made of parts by ${quote(own)}, not ${quote(part.column)}.`,
      advice: `Name the part as ${own}=${part.value}.`,
    });
  }
  return {
    part_column: part ? present(part.column) : own,
    part: part?.value ?? target.part ?? undefined,
    span: span === undefined ? undefined : present(span),
  };
}

/** The part column, if neither the dataset nor the file has it. */
export function partColumnToAdd(
  { part_column: name }: Confinement,
  target: FeedTarget,
  { table, allowNewColumns }: { table?: Table; allowNewColumns: boolean },
): ColumnDraft[] {
  const columns = [...target.columns, ...(table?.columns ?? [])];
  if (name === undefined || columns.some((it) => it.name === name)) return [];
  if (target.is_empty || allowNewColumns) return [{ name, type: 'text' }];
  throw new FormatError({
    code: 'new-column',
    problem: `${quote(target.name)} has no column ${quote(name)}, so its rows would be in no part.`,
    advice: 'Give them one under Parts on its page, or let the column be added empty.',
    column: name,
  });
}

/** Throws at the first row that is another part's, or nobody's. Only the file can say on which line. */
export function assertInPart(table: Table, { part_column: column, part }: Confinement): void {
  if (column === undefined) return;
  const position = table.columns.findIndex(({ name }) => name === column);
  if (position < 0 && part !== undefined) return;

  for (let start = 0; start < table.rowCount; start += CHECKED_ROWS) {
    for (const [index, cells] of table.rows(start, start + CHECKED_ROWS).entries()) {
      const cell = cells[position] ?? null;
      const isOwn = (name: string): boolean =>
        typeof cell === 'number' ? cell === Number(name) : isSamePart(String(cell), name);
      if (part === undefined ? cell !== null : cell === null || isOwn(part)) continue;

      const [row, line] = [start + index + 1, table.line(start + index)];
      const where = `row ${row} (line ${line})`;
      const words =
        part === undefined
          ? {
              problem: `The dataset is made of parts by ${quote(column)}, and ${where} has none.`,
              advice: `Say which part this is for, as in ?part=${column}=… or --part ${column}=….`,
            }
          : {
              problem: `This is for ${part}, but ${where} has ${quote(String(cell))} in ${quote(column)}.`,
              advice: 'Send each part’s rows by themselves.',
            };
      throw new FormatError({ code: 'bad-key', ...words, row, line, column });
    }
  }
}
