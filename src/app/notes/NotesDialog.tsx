import { useAtomValue } from 'jotai';
import { Pencil, Pin, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Note } from '../../model/note.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Item, ItemList } from '../../ui/ItemList.tsx';
import { showErrorToast, showUndoToast } from '../../ui/toast.ts';
import { describeRange } from '../../widgets/labels/describe-filter.ts';
import { dayOf } from '../../widgets/labels/format-bucket.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { calendarAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { serverNow } from '../state/server-clock.ts';
import { NoteForm, type NoteDraft } from './NoteForm.tsx';

export function NotesDialog({
  datasetId,
  onClose,
}: {
  datasetId: string;
  onClose: () => void;
}): ReactNode {
  const dataset = useAtomValue(datasetsAtom).get(datasetId);
  const canEdit = useAtomValue(canEditAtom);
  const { timeZone } = useAtomValue(calendarAtom);
  const [draft, edit] = useState<NoteDraft>();
  const notes = (dataset?.notes ?? []).toSorted((a, b) => b.from.localeCompare(a.from));

  function remove({ id, ...note }: Note): void {
    const restore = (): void =>
      void client.request('save_note', { dataset: datasetId, note }).catch(showErrorToast);
    client
      .request('delete_note', { dataset: datasetId, note: id })
      .then(() => showUndoToast('Note deleted', restore), showErrorToast);
  }

  const add = canEdit && (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => edit({ from: dayOf(serverNow(), timeZone) })}
    >
      New note
    </Button>
  );
  return (
    <Dialog
      title={dataset ? `Notes on “${dataset.name}”` : 'Notes'}
      footer={notes.length > 0 && add}
      onClose={onClose}
    >
      {notes.length === 0 && (
        <EmptyState icon={Pin} title="No notes yet" action={add}>
          Pin a few words to a day or a span, and every chart over that time shows them.
        </EmptyState>
      )}
      <ItemList label="Notes">
        {notes.map((note) => {
          const { id, text, from, to = from, series, is_public, author } = note;
          const facts = [
            describeRange({ kind: 'between', from, to }, timeZone),
            series?.value,
            is_public ? 'Also on screens and links' : 'Members only',
            author,
          ];
          const actions = canEdit && (
            <>
              <IconButton
                icon={Pencil}
                size="sm"
                label={`Edit ${text}`}
                onClick={() => edit(note)}
              />
              <IconButton
                icon={Trash2}
                size="sm"
                label={`Delete ${text}`}
                onClick={() => remove(note)}
              />
            </>
          );
          return (
            <Item key={id} title={text} actions={actions}>
              <p className="muted">{facts.filter(Boolean).join(' · ')}</p>
            </Item>
          );
        })}
      </ItemList>
      {draft && <NoteForm datasetId={datasetId} start={draft} onClose={() => edit(undefined)} />}
    </Dialog>
  );
}
