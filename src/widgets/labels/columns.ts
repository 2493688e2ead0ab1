import type { Column, ColumnId } from '../../model/column.ts';

export const REMOVED_COLUMN = 'Removed column';

/** A removed column gets a stand-in, so that a label can always be made. */
export function findColumn(columns: readonly Column[], id: ColumnId | undefined): Column {
  return (
    columns.find((column) => column.id === id) ?? {
      id: id ?? '',
      name: REMOVED_COLUMN,
      type: 'text',
    }
  );
}

/** Starts a title with a capital, unless its first word has a case of its own, as "pH" has. */
export function asTitle(text: string): string {
  return text.replace(/^\p{Ll}(?!\S*\p{Lu})/u, (letter) => letter.toUpperCase());
}

export function columnName(columns: readonly Column[], id: ColumnId | undefined): string {
  return findColumn(columns, id).name;
}
