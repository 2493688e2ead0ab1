import type { CellContext } from '../../formats/index.ts';
import { TYPE_LABELS, type Column } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { newId } from '../../model/id.ts';
import type { Batch, Import } from '../../model/import.ts';
import { importSteps, restoreSteps, type ImportPlan } from '../../sync/import-steps.ts';
import { runImport } from '../../sync/run-import.ts';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import { track, type Tracker } from '../files/transfers.ts';
import { client } from '../state/client.ts';
import { sendStoredRows } from './stored-rows.ts';
import { describeCounts, runPlan } from './run.ts';
import { ImportWorker } from './worker/import-worker.ts';

/** A third of an import's lease. */
const RENEW_LEASE_MS = 15_000;

export function describeKey(key: Column[]): string {
  return key.map(({ name }) => name).join(' + ');
}

export async function changeKey(dataset: Dataset, key: Column[], tracker: Tracker): Promise<void> {
  const source = key.length > 0 ? `Key set to ${describeKey(key)}` : 'Key removed';
  const key_columns = key.map(({ name }) => name);
  await runPlan({ dataset: dataset.id, mode: 'rewrite', source, key_columns }, undefined, tracker);
}

export async function changeType(
  dataset: Dataset,
  {
    column,
    type,
    format,
    context,
  }: Pick<Column, 'type' | 'format'> & { column: Column; context: CellContext },
  tracker: Tracker,
): Promise<void> {
  const worker = new ImportWorker();
  const plan: ImportPlan = {
    dataset: dataset.id,
    id: newId(),
    mode: 'rewrite',
    source: `${column.name} changed to ${TYPE_LABELS[type].toLowerCase()}`,
    columns: [{ id: column.id, type, format: format ?? null }],
  };

  // The rows are read after the import has begun: the database carries over any later edit.
  async function* converted(): AsyncGenerator<Batch> {
    const steps = importSteps(client.host.transport, plan);
    const renewal = setInterval(() => void steps.begin().catch(() => {}), RENEW_LEASE_MS);
    try {
      await sendStoredRows(worker, dataset.id);
      await worker.ask((host) => host.planRetyping(column, type, context));
    } finally {
      clearInterval(renewal);
    }
    yield* worker.batches();
  }

  tracker.signal.addEventListener('abort', () => worker.end());
  await runPlan(plan, converted, tracker).finally(() => worker.end());
}

/** Returns a dataset to how it was just before an import. It says how that went. */
export async function restoreBefore(dataset: Dataset, importId: Import['id']): Promise<void> {
  const steps = restoreSteps(client.host.transport, dataset.id, importId);
  try {
    const counts = await track(`Restoring ${dataset.name}`, 'writing', ({ signal, report }) =>
      runImport(steps, { signal, onProgress: report }),
    );
    if (counts) showToast(`Restored “${dataset.name}”`, { description: describeCounts(counts) });
  } catch (error) {
    showErrorToast(error);
  }
}
