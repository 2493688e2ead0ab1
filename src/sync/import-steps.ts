import type { ColumnChange } from '../model/dataset.ts';
import { newId } from '../model/id.ts';
import type { ImportMode, Shown } from '../model/import.ts';
import type { Confinement } from '../model/part.ts';
import type { ImportSteps } from './run-import.ts';
import type { Transport } from './transport.ts';

export interface ImportPlan extends Confinement {
  dataset: string;
  /** The import's id, if the caller needs to know it. */
  id?: string;
  /** A `rewrite` changes the key or types; its rows are patches that carry their record's `id`. */
  mode: ImportMode | 'rewrite';
  source: string;
  /** Columns that are not listed stay as they are. */
  columns?: ColumnChange[];
  /** By name. It commits with the import. An append cannot change that of a dataset with rows. */
  key_columns?: string[];
  settings?: object;
  shown?: Shown;
}

export function importSteps(transport: Transport, { id, ...plan }: ImportPlan): ImportSteps {
  const ids = { dataset: plan.dataset, import: id ?? newId() };
  return {
    begin: () => transport.call('begin_import', { ...plan, ...ids }),
    ...laterSteps(transport, ids),
  };
}

/** Returns a dataset to how it was just before one of its imports. */
export function restoreSteps(
  transport: Transport,
  dataset: string,
  before: string,
  shown?: Shown,
): ImportSteps {
  const ids = { dataset, import: newId() };
  return {
    begin: () => transport.call('begin_restore', { ...ids, before_import: before, shown }),
    ...laterSteps(transport, ids),
  };
}

function laterSteps(
  transport: Transport,
  ids: { dataset: string; import: string },
): Omit<ImportSteps, 'begin'> {
  return {
    writeBatch: (batch, rows) => transport.call('write_import_batch', { ...ids, batch, rows }),
    finish: (batches) => transport.call('finish_import', { ...ids, batches }),
    cancel: () => transport.call('cancel_import', ids),
  };
}
