import { dequal } from 'dequal';
import { useState, type ReactNode } from 'react';
import type { Column, ColumnDraft } from '../../../model/column.ts';
import type { ColumnChange, Dataset } from '../../../model/dataset.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Field } from '../../../ui/Field.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { useSubmission } from '../../../ui/use-submission.ts';
import { changeColumn } from '../dataset-actions.ts';

export interface ColumnDialogProps {
  dataset: Dataset;
  /** As it was when the dialog opened. Without one, the dialog adds a column. */
  column?: Column;
  onClose: () => void;
}

type Definition = Omit<ColumnDraft, 'name'>;

interface ColumnFormProps extends ColumnDialogProps {
  title: string;
  size: 'sm' | 'md';
  /** Stands until someone types another. */
  suggestedName?: string;
  /** Called on submit; nothing while the other fields are wrong. */
  define: () => Definition | undefined;
  children: ReactNode;
}

/** Sends only what was changed here, so that someone else's change to another field stands. */
function changeOf(draft: ColumnDraft, column: Column | undefined): ColumnChange {
  if (!column) return draft;
  const keys = ['name', 'type', 'format', 'formula', 'lookup'] as const;
  const changed = keys.filter((key) => key in draft && !dequal(draft[key], column[key]));
  return { id: column.id, ...Object.fromEntries(changed.map((key) => [key, draft[key] ?? null])) };
}

function nameProblem(name: string, { dataset, column }: ColumnDialogProps): string | undefined {
  if (name === '') return 'Give the column a name.';
  const isTaken = dataset.columns.some((other) => other.name === name && other.id !== column?.id);
  return isTaken ? `There is already a column named “${name}”.` : undefined;
}

/** What the dialogs for a column share: its name, and saving. */
export function ColumnForm(props: ColumnFormProps): ReactNode {
  const { dataset, column, title, size, define, onClose, children } = props;
  const [typed, setName] = useState(column?.name);
  const name = typed ?? props.suggestedName ?? '';
  const [nameError, setNameError] = useState<string>();
  const { isBusy, error: refusal, submit, cancel } = useSubmission();
  const action = column ? 'Save' : 'Add column';

  function save(): void {
    const problem = nameProblem(name.trim(), props);
    const definition = define();
    setNameError(problem);
    if (problem || !definition) return;
    const change = changeOf({ name: name.trim(), ...definition }, column);
    submit((signal) => changeColumn(dataset.id, change, signal), onClose);
  }

  function close(): void {
    cancel(action);
    onClose();
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" busy={isBusy}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog sticky size={size} title={title} footer={footer} onSubmit={save} onClose={close}>
      <Stack>
        <Field label="Name" error={nameError}>
          <TextInput
            autoComplete="off"
            value={name}
            onChange={({ target }) => {
              setName(target.value);
              setNameError(undefined);
            }}
          />
        </Field>
        {children}
        {refusal && <Notice tone="error">{refusal}</Notice>}
      </Stack>
    </Dialog>
  );
}
