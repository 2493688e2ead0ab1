import { useState, type ReactNode } from 'react';
import { partColumnOf } from '../../model/part.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { errorMessage } from '../../ui/error-message.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { track } from '../files/transfers.ts';
import { isPresentKey, keyWithoutPart, keyWithPart, storedColumns } from './choices.ts';
import type { DatasetPanelProps } from './HistoryPanel.tsx';
import { KeyColumns } from './KeyPicker.tsx';
import { KeyProblems } from './preview/KeyProblems.tsx';
import { changeKey, describeKey } from './rewrite.ts';
import { useAnswerAboutRows } from './use-answer-about-rows.ts';

export function ChangeKeyDialog(props: DatasetPanelProps): ReactNode {
  return props.open && <OpenDialog {...props} />;
}

function OpenDialog({ dataset, onOpenChange }: DatasetPanelProps): ReactNode {
  const columns = storedColumns(dataset);
  const [ids, setIds] = useState(keyWithoutPart(dataset.key_columns, dataset));
  const key = keyWithPart(ids, dataset);
  const partColumn = partColumnOf(dataset);
  const { answer, error } = useAnswerAboutRows(dataset.id, key, async (host) => ({
    report: await host.checkStoredKey(key),
    names: key.length === 0 ? await host.suggestStoredKey(columns) : [],
  }));
  const suggested = columns.filter(({ name }) => answer?.names.includes(name));
  const isSound = answer?.report.duplicates.count === 0 && answer.report.blanks.count === 0;
  const close = (): void => onOpenChange(false);

  function save(): void {
    close();
    const name = `Changing the key of ${dataset.name}`;
    track(name, 'writing', (tracker) => changeKey(dataset, key, tracker)).catch(showErrorToast);
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button variant="primary" disabled={!isSound || isPresentKey(key, dataset)} onClick={save}>
        {key.length === 0 && dataset.key_columns.length > 0 ? 'Remove key' : 'Set key'}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Key"
      description="The columns that tell one row from another. New files and feeds update rows by it."
      onClose={close}
      footer={footer}
    >
      <Stack>
        <KeyColumns columns={columns} value={ids} onChange={setIds} />
        {partColumn && (
          <p className="muted">{partColumn.name} joins any key, since parts go by it.</p>
        )}
        {error && <Notice tone="error">{errorMessage(error)}</Notice>}
        {!answer && !error && <Notice>Checking every row…</Notice>}
        {answer && <KeyProblems report={answer.report} unit="row" />}
        {isSound && key.length > 0 && (
          <Notice tone="success">Each row has a key of its own.</Notice>
        )}
        {suggested.length > 0 && (
          <Notice
            action={
              <Button size="sm" onClick={() => setIds(suggested.map(({ id }) => id))}>
                Use it
              </Button>
            }
          >
            <b>{describeKey(suggested)}</b> would make a good key.
          </Notice>
        )}
      </Stack>
    </Dialog>
  );
}
