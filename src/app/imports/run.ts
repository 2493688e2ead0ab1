import { navigate } from 'wouter/use-browser-location';
import type { NewWidget } from '../../model/board.ts';
import type { Column, ColumnDraft } from '../../model/column.ts';
import { formatNumber } from '../../model/format.ts';
import { newId } from '../../model/id.ts';
import type { ImportCounts, RowCounts } from '../../model/import.ts';
import { importSteps, type ImportPlan } from '../../sync/import-steps.ts';
import { runImport, type ImportOptions } from '../../sync/run-import.ts';
import { showToast } from '../../ui/toast.ts';
import type { Tracker } from '../files/transfers.ts';
import { client } from '../state/client.ts';

export interface Imported {
  datasetId: string;
  importId: string;
  columns: Column[];
  counts: ImportCounts;
}

type Batches = NonNullable<ImportOptions['batches']>;

export async function runPlan(
  plan: ImportPlan,
  batches: Batches | undefined,
  { signal, report }: Tracker,
): Promise<Imported> {
  const importId = plan.id ?? newId();
  let columns: Column[] = [];
  const counts = await runImport(importSteps(client.host.transport, { ...plan, id: importId }), {
    batches: (planned) => batches?.((columns = planned)) ?? [],
    onProgress: report,
    signal,
  });
  return { datasetId: plan.dataset, importId, columns, counts };
}

interface NewDataset extends Pick<ImportPlan, 'source' | 'settings' | 'part_column' | 'part'> {
  workspace: string;
  name: string;
  columns: ColumnDraft[];
}

/** Nobody sees the dataset until its rows have committed, and nothing is left if they do not. */
export async function importNewDataset(
  { workspace, name, columns, ...plan }: NewDataset,
  batches: Batches,
  tracker: Tracker,
): Promise<Imported> {
  const dataset = await client.request('create_dataset', { workspace, name, columns, draft: true });
  return runPlan({ dataset, mode: 'append', ...plan }, batches, tracker);
}

export function onDataset(widgets: NewWidget[], datasetId: string): NewWidget[] {
  return widgets.map((widget) => ({ ...widget, dataset_id: datasetId }));
}

/** Someone who has gone on to something else meanwhile is offered the page instead. */
function leadTo(path: string, label: string, name: string, startedAt: string): void {
  const open = (): void => navigate(path);
  if (location.pathname === startedAt) open();
  else showToast(`“${name}” is ready`, { action: { label, onClick: open } });
}

export function leadToBoard(boardId: string, name: string, startedAt: string): void {
  leadTo(`/boards/${boardId}`, 'Open its board', name, startedAt);
}

export function leadToDataset(datasetId: string, name: string, startedAt: string): void {
  leadTo(`/datasets/${datasetId}`, 'Open it', name, startedAt);
}

export function describeCounts(counts: RowCounts): string {
  const parts = (['added', 'changed', 'removed'] as const)
    .filter((kind) => counts[kind] > 0)
    .map((kind) => `${formatNumber(counts[kind])} ${kind}`);
  return parts.join(', ') || 'No rows changed';
}
