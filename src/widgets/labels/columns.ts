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

/** Parts the words of `temp_max` and `unitPrice`, but not of "iPhone" or "YouTube". */
export function inWords(text: string): string {
  return text
    .replaceAll(/(?<=\S)_(?=\S)/g, ' ')
    .replaceAll(/(?<!\S)\p{Ll}{2,}(\p{Lu}\p{Ll}+)+/gu, (name) =>
      name.replaceAll(/\p{Lu}/gu, (letter) => ` ${letter.toLowerCase()}`),
    );
}

/** For the middle of a sentence. */
export function columnName(columns: readonly Column[], id: ColumnId | undefined): string {
  return inWords(findColumn(columns, id).name);
}

/** "Ticket id", for `ticket_id`. */
export function heading({ name }: Pick<Column, 'name'>): string {
  return asTitle(inWords(name));
}
