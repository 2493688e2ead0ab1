import { useQuery } from '@tanstack/react-query';
import { dequal } from 'dequal';
import { useAtomValue } from 'jotai';
import { useId, useState, type ReactNode } from 'react';
import { MAX_NOTE_LENGTH, type Note } from '../../model/note.ts';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Field } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Row } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { ColumnSelect } from '../../widgets/controls/ColumnSelect.tsx';
import { listedColumnsAtom } from '../datasets/listed.ts';
import { valueLoader } from '../datasets/value-loader.ts';
import { client } from '../state/client.ts';

export type NoteDraft = Partial<Note> & Pick<Note, 'from'>;

interface NoteFormProps {
  datasetId: string;
  /** With an id, the one to change. */
  start: NoteDraft;
  onClose: () => void;
}

export function NoteForm({ datasetId, start, onClose }: NoteFormProps): ReactNode {
  const columns = useAtomValue(listedColumnsAtom(datasetId)) ?? [];
  const [note, setNote] = useState(start);
  const change = (patch: Partial<Note>): void => setNote({ ...note, ...patch });
  const { series } = note;
  const listId = useId();
  const { data: values = [] } = useQuery({
    queryKey: ['values', datasetId, series],
    queryFn: () => valueLoader(datasetId)(series!.column, series!.value.trim()),
    enabled: series !== undefined,
  });

  async function save(signal: AbortSignal): Promise<void> {
    const fields = { ...note, series: series && { ...series, value: await spelt(series) } };
    // Only what was changed here, so that someone else's change to another field stands.
    const changed = Object.entries(fields)
      .filter(([key, value]) => !start.id || !dequal(value, start[key as keyof Note]))
      .map(([key, value]) => [key, value ?? null] as const);
    const patch = { ...Object.fromEntries(changed), id: start.id };
    await client.request('save_note', { dataset: datasetId, note: patch }, { signal });
  }

  /** As the rows have it, since a filter on that value must find the note. */
  async function spelt({ column, value }: NonNullable<Note['series']>): Promise<string> {
    const typed = value.trim();
    if (dequal(series, start.series)) return value;
    const known = (await valueLoader(datasetId)(column, typed)).map(String);
    const found = known.includes(typed)
      ? typed
      : known.find((it) => it.toLowerCase() === typed.toLowerCase());
    if (!found) throw new Error(`No row has the value “${typed}”.`);
    return found;
  }

  return (
    <FormDialog
      title={start.id ? 'Edit note' : 'New note'}
      description="It shows on every chart of this dataset over that time."
      submitLabel="Save note"
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Note">
        <TextInput
          required
          autoComplete="off"
          maxLength={MAX_NOTE_LENGTH}
          placeholder="Carrier strike"
          value={note.text ?? ''}
          onChange={({ target }) => change({ text: target.value })}
        />
      </Field>
      <Row even align="start">
        <Field label="Day">
          <TextInput
            required
            type="date"
            value={note.from}
            onChange={({ target }) => change({ from: target.value })}
          />
        </Field>
        <Field label="Last day, if it lasted longer">
          <TextInput
            type="date"
            value={note.to ?? ''}
            onChange={({ target }) => change({ to: target.value || undefined })}
          />
        </Field>
      </Row>
      <Row even align="start">
        <Field label="About">
          <ColumnSelect
            columns={columns}
            types={['text']}
            value={series?.column}
            onChange={(column) => change({ series: { column, value: '' } })}
            none={{ label: 'All rows', onChoose: () => change({ series: undefined }) }}
          />
        </Field>
        {series && (
          <Field label="That is">
            <TextInput
              required
              autoComplete="off"
              list={listId}
              value={series.value}
              onChange={({ target }) => change({ series: { ...series, value: target.value } })}
            />
            <datalist id={listId}>
              {values.map((it) => it !== null && <option key={String(it)}>{String(it)}</option>)}
            </datalist>
          </Field>
        )}
      </Row>
      <Checkbox
        label="Show it on screens and share links too"
        checked={note.is_public ?? false}
        onChange={(is_public) => change({ is_public })}
      />
    </FormDialog>
  );
}
