import type { ColumnChange } from '../model/dataset.ts';
import { newId } from '../model/id.ts';
import type { ImportMode } from '../model/import.ts';
import type { ImportSteps } from './run-import.ts';
import type { Transport } from './transport.ts';

export interface ImportPlan {
  dataset: string;
  /** The import's id, if the caller needs to know it. */
  id?: string;
  /** A `rewrite` changes the key or types; its rows are patches that carry their record's `id`. */
  mode: ImportMode | 'rewrite';
  source: string;
  /** Columns that are not listed stay as they are. */
  columns?: ColumnChange[];
  /** By name. Only `rewrite`, `replace` and an import into an empty dataset may change the key. */
  key_columns?: string[];
  settings?: object;
}

export function importSteps(transport: Transport, { id, ...plan }: ImportPlan): ImportSteps {
  return stepsOf(transport, 'begin_import', { ...plan, import: id ?? newId() });
}

/** Returns a dataset to how it was just before one of its imports. */
export function restoreSteps(transport: Transport, dataset: string, before: string): ImportSteps {
  return stepsOf(transport, 'begin_restore', { dataset, import: newId(), before_import: before });
}

function stepsOf<Args extends { dataset: string; import: string }>(
  transport: Transport,
  begin: string,
  args: Args,
): ImportSteps {
  const ids = { dataset: args.dataset, import: args.import };
  return {
    begin: () => transport.call(begin, args),
    writeBatch: (batch, rows) => transport.call('write_import_batch', { ...ids, batch, rows }),
    finish: (batches) => transport.call('finish_import', { ...ids, batches }),
    cancel: () => transport.call('cancel_import', ids),
  };
}
