import { useState, type ReactNode } from 'react';
import { nameKey } from '../../formats/names.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatCount } from '../../model/format.ts';
import { canHoldParts } from '../../model/part.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Select } from '../../ui/Select.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useSubmission } from '../../ui/use-submission.ts';
import { divide } from './part-actions.ts';
import { likeliestPartColumn } from './part-guesses.ts';

const NEW = 'new';
const ACTION = 'Divide';

export function DivideDialog({
  dataset,
  onClose,
}: {
  dataset: Dataset;
  onClose: () => void;
}): ReactNode {
  const candidates = dataset.columns.filter(canHoldParts);
  const [columnId, setColumnId] = useState(likeliestPartColumn(candidates)?.id ?? NEW);
  const [name, setName] = useState('');
  const [part, setPart] = useState('');
  const { isBusy, error, submit, cancel } = useSubmission();

  const typed = dataset.columns.find((it) => nameKey(it.name) === nameKey(name));
  const column = columnId === NEW ? typed : candidates.find(({ id }) => id === columnId);
  const hasRows = dataset.row_count > 0;

  function close(): void {
    cancel(ACTION);
    onClose();
  }
  function save(): void {
    const choice = { column: column?.name ?? name.trim(), part: part.trim() || undefined };
    submit((signal) => divide(dataset, choice, signal), onClose);
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" busy={isBusy}>
        {ACTION}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Divide into parts"
      description="When several depots, shops or people each send their own file, each is a part. A file then changes only its own part’s rows."
      footer={footer}
      onSubmit={save}
      onClose={close}
    >
      <Stack>
        <Field
          label="Parts go by"
          hint={
            dataset.key_columns.length > 0 && 'It joins the key, so two parts may use the same ids.'
          }
        >
          <Select
            value={columnId}
            options={[
              { value: NEW, label: 'A new column' },
              ...candidates.map((it) => ({ value: it.id, label: it.name })),
            ]}
            onChange={setColumnId}
          />
        </Field>
        {columnId === NEW && (
          <Field label="Column name">
            <TextInput
              required
              placeholder="Depot"
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          </Field>
        )}
        {hasRows && (
          <Field
            label={
              column
                ? `Part for rows with no ${column.name}`
                : `Part for the ${formatCount(dataset.row_count, 'row')} here now`
            }
            hint={column && 'Optional. No file changes a row that is in no part.'}
          >
            <TextInput
              required={!column}
              maxLength={200}
              value={part}
              onChange={(event) => setPart(event.target.value)}
            />
          </Field>
        )}
        {error && <Notice tone="error">{error}</Notice>}
      </Stack>
    </Dialog>
  );
}
