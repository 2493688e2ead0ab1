import type { CellContext } from '../../formats/index.ts';
import { TYPE_LABELS, type Column } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { newId } from '../../model/id.ts';
import type { Batch } from '../../model/import.ts';
import { importSteps, type ImportPlan } from '../../sync/import-steps.ts';
import type { Tracker } from '../files/transfers.ts';
import { client } from '../state/client.ts';
import { sendStoredRows } from './stored-rows.ts';
import { runPlan } from './run.ts';
import type { RetypingReport } from './worker/import-host.ts';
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

interface TypeChange {
  column: Column;
  type: Column['type'];
  context: CellContext;
  /** What the person agreed to. */
  shown: RetypingReport;
}

export async function changeType(
  dataset: Dataset,
  { column, type, context, shown }: TypeChange,
  tracker: Tracker,
): Promise<void> {
  const worker = new ImportWorker();
  const plan: ImportPlan = {
    dataset: dataset.id,
    id: newId(),
    mode: 'rewrite',
    source: `${column.name} changed to ${TYPE_LABELS[type].toLowerCase()}`,
    columns: [{ id: column.id, type, format: shown.format ?? null }],
  };

  // The rows are read after the import has begun: the database carries over any later edit.
  async function* converted(): AsyncGenerator<Batch> {
    const steps = importSteps(client.host.transport, plan);
    const renewal = setInterval(() => void steps.begin().catch(() => {}), RENEW_LEASE_MS);
    try {
      await sendStoredRows(worker, dataset.id);
      const { misfits, lossy, question } = await worker.ask((host) =>
        host.planRetyping(column, type, context),
      );
      if (question || misfits.count > shown.misfits.count || lossy.count > shown.lossy.count) {
        throw new Error(
          `“${column.name}” has gained values that would not convert, so its type stays. Change it again to see which.`,
        );
      }
    } finally {
      clearInterval(renewal);
    }
    yield* worker.batches();
  }

  tracker.signal.addEventListener('abort', () => worker.end());
  await runPlan(plan, converted, tracker).finally(() => worker.end());
}
