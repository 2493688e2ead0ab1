import { fitsType, localeContext } from '../../formats/cells.ts';
import { writeRange } from '../../formats/clipboard.ts';
import { formatCount } from '../../model/format.ts';
import type { Cells } from '../../model/row.ts';
import type { Edit, Unsaved } from '../../sync/edit.ts';
import { copyText } from '../../ui/copy-text.ts';
import { showErrorToast, showHoldingToast } from '../../ui/toast.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { calendarAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';

/** The rows that each toast on show holds. A large paste comes back a part at a time. */
const heldRows = new Map<string, Cells[]>();

/** Says why an edit was not saved, and offers what had been typed or pasted for copying. */
export function handBack({ message, edit }: Unsaved, isPartial: boolean): void {
  // Each comment has a text of its own to give back.
  const id = `${'args' in edit && 'body' in edit.args ? edit.id : edit.stream} ${message}`;
  const rows = [...(heldRows.get(id) ?? []), ...filledRows(edit)];
  const title = isPartial ? 'Part of your change was not saved' : 'Your change was not saved';
  const text = rows.length > 0 ? () => textOf(rows, edit.stream) : typedText(edit);
  if (!text) return showErrorToast(title, { description: message, id });

  const release = (): void => void heldRows.delete(id);
  const copy = (): void => {
    release();
    void copyText(text());
  };
  heldRows.set(id, rows);
  const count = formatCount(rows.length, 'row');
  const isOneCell = rows.flatMap((cells) => Object.keys(cells)).length === 1;
  showHoldingToast(rows.length > 1 ? `Changes to ${count} were not saved` : title, {
    id,
    description: message,
    action: { label: 'Copy', onClick: copy },
    // The grid puts the text of a cell that was typed in here back in its editor.
    isLasting: !isOneCell || isPartial || !client.outbox.isFromThisTab(edit),
    onGone: release,
  });
}

function filledRows(edit: Edit): Cells[] {
  if (!('rows' in edit)) return [];
  const rows = [...edit.rows.patch, ...edit.rows.add].map(([, cells]) => cells);
  return rows.filter((cells) => Object.values(cells).some((cell) => cell !== null));
}

function typedText(edit: Edit): (() => string) | undefined {
  const { after, body }: { after?: string; body?: string } = 'call' in edit ? edit.args : {};
  const text = after ?? body;
  return text === undefined ? undefined : () => text;
}

/** As a copied range. A column may be gone by now, or hold another type than these cells. */
function textOf(rows: Cells[], datasetId: string): string {
  const present = store.get(datasetsAtom).get(datasetId)?.columns ?? [];
  const written = new Set(rows.flatMap((cells) => Object.keys(cells)));
  const ids = [...new Set([...present.map(({ id }) => id), ...written])].filter((id) =>
    written.has(id),
  );
  const columns = ids.map((id) => {
    const column = present.find((it) => it.id === id);
    return column && rows.every((cells) => fitsType(cells[id], column.type))
      ? column
      : ({ type: 'text' } as const);
  });
  const range = rows.map((cells) => ids.map((id) => cells[id]));
  return writeRange(range, columns, localeContext(store.get(calendarAtom).timeZone));
}
