import * as z from 'zod/mini';
import { COLUMN_TYPES, type Column, type ColumnId } from '../model/column.ts';

const columnsSchema = z.catch(
  z.array(z.object({ id: z.string(), name: z.string(), type: z.enum(COLUMN_TYPES) })),
  [],
);

/** What the database adds to a widget's settings as columns change: see `former-columns.sql`. */
const formerColumnsSchema = z.catch(
  z.object({ lostColumns: columnsSchema, titleColumns: columnsSchema }),
  { lostColumns: [], titleColumns: [] },
);

export function formerColumnsOf(config: unknown): z.infer<typeof formerColumnsSchema> {
  return formerColumnsSchema.parse(config);
}

/** A dataset's columns, and after them those that a widget is known to have lost. */
export function withLostColumns(columns: readonly Column[], config: unknown): Column[] {
  const isGone = ({ id }: Column): boolean => !columns.some((column) => column.id === id);
  return [...columns, ...formerColumnsOf(config).lostColumns.filter(isGone)];
}

const LEFT_BEHIND = 'lost-';

/** Every dataset numbers its columns from c1, so one of another dataset needs an id that none has. */
export function leftBehindId(id: ColumnId): ColumnId {
  return LEFT_BEHIND + id;
}

export function isColumnId(text: string): boolean {
  return /^c\d+$/.test(text) || text.startsWith(LEFT_BEHIND);
}

export function describeLoss(id: ColumnId, column: Column | undefined): string {
  if (id.startsWith(LEFT_BEHIND)) {
    return column
      ? `This dataset has no column like “${column.name}”.`
      : 'Choose this widget’s columns again.';
  }
  return `${column ? `The column “${column.name}”` : 'A column that this widget uses'} has been removed.`;
}
