import type { Dataset } from '../../model/dataset.ts';
import type { ImportPlan } from '../../sync/import-steps.ts';
import { caughtUp } from '../datasets/dataset-actions.ts';
import { track } from '../files/transfers.ts';
import { runPlan } from '../imports/run.ts';
import { client } from '../state/client.ts';

/** Each of these is an import with no rows of its own, so it is in the history and can be undone. */
async function run(
  dataset: Dataset,
  plan: Omit<ImportPlan, 'dataset'>,
  signal: AbortSignal,
): Promise<void> {
  await track(dataset.name, 'writing', (tracker) =>
    runPlan({ dataset: dataset.id, ...plan }, undefined, {
      ...tracker,
      signal: AbortSignal.any([tracker.signal, signal]),
    }),
  );
  await caughtUp(dataset.id);
}

/** `column` is added if the dataset lacks it, and the rows that have no part get `part`. */
export function divide(
  dataset: Dataset,
  { column, part }: { column: string; part?: string },
  signal: AbortSignal,
): Promise<void> {
  const isNew = !dataset.columns.some(({ name }) => name === column);
  const columns = isNew ? [{ name: column, type: 'text' as const }] : [];
  const source = `Divided into parts by ${column}`;
  return run(dataset, { mode: 'rewrite', source, columns, part_column: column, part }, signal);
}

export function endParts(dataset: Dataset, signal: AbortSignal): Promise<void> {
  return run(dataset, { mode: 'rewrite', source: 'No longer in parts', part_column: '' }, signal);
}

export function removePart(dataset: Dataset, part: string, signal: AbortSignal): Promise<void> {
  return run(dataset, { mode: 'replace', source: `${part} removed`, part }, signal);
}

export async function pausePart(dataset: Dataset, part: string, paused: boolean): Promise<void> {
  await client.request('pause_part', { dataset: dataset.id, part, paused });
}
