import { dequal } from 'dequal';
import { atom } from 'jotai';
import type { Dataset } from '../../../model/dataset.ts';
import { PREVIEW_OUTDATED, type RestorePreview, type Shown } from '../../../model/import.ts';
import { Refusal } from '../../../sync/errors.ts';
import { restoreSteps } from '../../../sync/import-steps.ts';
import { runImport } from '../../../sync/run-import.ts';
import { showErrorToast, showToast } from '../../../ui/toast.ts';
import { track } from '../../files/transfers.ts';
import { client } from '../../state/client.ts';
import { store } from '../../state/store.ts';
import { importsAtom } from '../import-atoms.ts';
import { describeCounts } from '../run.ts';
import { askAllStretches } from '../stretches.ts';

export interface RestoreRequest {
  dataset: Dataset;
  /** The import to go back to before. */
  importId: string;
  /** Why it is being asked again. */
  refusal?: string;
}

/** The restore that waits for the person's word. */
export const restoreRequestAtom = atom<RestoreRequest | undefined>(undefined);

export async function previewRestore(
  { dataset, importId }: RestoreRequest,
  signal: AbortSignal,
): Promise<RestorePreview> {
  const stretches = await askAllStretches<RestorePreview>((after) =>
    client.request(
      'preview_restore',
      { dataset: dataset.id, before_import: importId, after },
      { signal },
    ),
  );
  return stretches.reduce((sum, stretch) => ({
    ...sum,
    added: sum.added + stretch.added,
    changed: sum.changed + stretch.changed,
    removed: sum.removed + stretch.removed,
    typed: sum.typed + stretch.typed,
    examples: sum.examples.length > 0 ? sum.examples : stretch.examples,
  }));
}

/** Returns a dataset to how it was just before an import. It says how that went. */
export async function restore(request: RestoreRequest, shown: Shown): Promise<void> {
  const { dataset, importId } = request;
  const steps = restoreSteps(client.host.transport, dataset.id, importId, shown);
  try {
    const counts = await track(`Restoring ${dataset.name}`, 'writing', ({ signal, report }) =>
      runImport(steps, { signal, onProgress: report }),
    );
    if (counts) showToast(`Restored “${dataset.name}”`, { description: describeCounts(counts) });
  } catch (error) {
    const isOutdated = error instanceof Refusal && error.status === PREVIEW_OUTDATED;
    if (isOutdated) store.set(restoreRequestAtom, { ...request, refusal: error.message });
    else showErrorToast(error);
  }
}

/** Restores at once if only the import's own rows would go, and otherwise first says what will. */
export async function askToRestore(dataset: Dataset, importId: string): Promise<void> {
  const request = { dataset, importId };
  const first = await client
    .request('preview_restore', { dataset: dataset.id, before_import: importId }, { patienceMs: 0 })
    .catch(() => undefined);
  const endedAt = store.get(importsAtom).get(importId)?.ended_at;
  const isLastWrite =
    first && endedAt && Date.parse(first.shown.updated_at) === Date.parse(endedAt);
  if (isLastWrite && dequal(first.columns, first.shown.columns))
    await restore(request, first.shown);
  else store.set(restoreRequestAtom, request);
}
