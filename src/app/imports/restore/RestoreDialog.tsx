import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { formatCount } from '../../../model/format.ts';
import type { Import, RestorePreview } from '../../../model/import.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { errorMessage } from '../../../ui/error-message.ts';
import { Notice } from '../../../ui/Notice.tsx';
import { Skeleton } from '../../../ui/Skeleton.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { describeParts } from '../../parts/reach.ts';
import { calendarAtom } from '../../state/atoms.ts';
import { storedColumns } from '../choices.ts';
import { importsAtom, titleOf } from '../import-atoms.ts';
import { listOf } from '../preview/labels.ts';
import { Tallies } from '../preview/Tallies.tsx';
import { wordingFor } from '../preview/wording.ts';
import { ColumnEffects } from './ColumnEffects.tsx';
import { previewRestore, restore, type RestoreRequest } from './restore.ts';

const NAMED_IMPORTS = 3;

interface RestoreDialogProps {
  request: RestoreRequest;
  onClose: () => void;
}

export function RestoreDialog({ request, onClose }: RestoreDialogProps): ReactNode {
  const imports = useAtomValue(importsAtom);
  const undone = imports.get(request.importId);
  const { data: preview, error } = useQuery({
    queryKey: ['restore', request.importId],
    queryFn: ({ signal }) => previewRestore(request, signal),
  });

  const parts = preview ? preview.parts : (undone?.parts ?? null);
  const reach = parts
    ? `All that was done to the rows of ${describeParts(parts)} since is undone too, and other parts stay as they are.`
    : 'All that was done to the rows since is undone too.';

  function confirm(): void {
    onClose();
    if (preview) void restore(request, preview.shown);
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" disabled={!preview} onClick={confirm}>
        Restore
      </Button>
    </>
  );
  return (
    <Dialog
      role="alertdialog"
      title={`Restore to before ${undone ? `“${titleOf(undone)}”` : 'that import'}?`}
      description={`${reach} You can undo the restore from the history.`}
      onClose={onClose}
      footer={footer}
    >
      <Stack gap={2}>
        {request.refusal && <Notice tone="warning">{request.refusal}</Notice>}
        {error && <Notice tone="error">{errorMessage(error)}</Notice>}
        {!preview && !error && <Skeleton height={56} />}
        {preview && (
          <>
            <Tallies counts={preview} />
            <TypedCells preview={preview} />
            {undone && (
              <LaterImports
                undone={undone}
                imports={[...imports.values()].filter(
                  (it) => !parts || it.parts?.some((name) => parts.includes(name)),
                )}
              />
            )}
            <ColumnEffects datasetId={request.dataset.id} preview={preview} />
          </>
        )}
      </Stack>
    </Dialog>
  );
}

function TypedCells({
  preview: { typed, examples, shown },
}: {
  preview: RestorePreview;
}): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const columns = storedColumns(shown);
  const key = columns.filter(({ id }) => shown.key_columns.includes(id));
  return (
    typed > 0 && (
      <Notice tone="warning" title={`${formatCount(typed, 'hand edit')} will be lost`}>
        {examples.map(wordingFor(columns, key, timeZone).change).join('; ')}
        {typed > examples.length && '; …'}
      </Notice>
    )
  );
}

function LaterImports({ undone, imports }: { undone: Import; imports: Import[] }): ReactNode {
  const later = imports.filter(
    ({ dataset_id, status, generation }) =>
      dataset_id === undone.dataset_id &&
      status === 'committed' &&
      (generation ?? 0) > (undone.generation ?? 0),
  );
  const names = [...new Set(later.map((it) => `“${titleOf(it)}” by ${it.actor_name}`))];
  const named = names.length > NAMED_IMPORTS ? [...names.slice(0, NAMED_IMPORTS), 'others'] : names;
  return (
    later.length > 0 && (
      <Notice tone="warning" title="Later imports will be undone">
        {listOf(named)}
      </Notice>
    )
  );
}
