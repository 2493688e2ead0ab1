import type { DatasetEngine } from '../../engine/dataset-engine.ts';
import { exportBlob } from '../../formats/export.ts';
import type { FormatId } from '../../formats/options.ts';
import type { Clock } from '../../model/calendar.ts';
import { withInferredTypes } from '../../model/formula/check.ts';
import type { RowsQuery } from '../../model/query.ts';
import type { RowsResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';

const BATCH_CELLS = 100_000;

export interface ExportOrder {
  format: FormatId;
  view: Pick<RowsQuery, 'filter' | 'search' | 'sort'>;
}

/** Hears the share that is done, and answers whether to go on. */
export type OnExportProgress = (share: number) => boolean | Promise<boolean>;

interface ExportJob extends ExportOrder {
  name: string;
  engine: DatasetEngine;
  clock: Clock;
  onProgress: OnExportProgress;
}

/** Runs in a dataset's worker, which loads it when first asked. Nothing if it was called off. */
export async function writeExport(job: ExportJob): Promise<Blob | undefined> {
  const { format, view, name, engine, clock, onProgress } = job;
  const columns = withInferredTypes(engine.columns);
  const batchRows = Math.ceil(BATCH_CELLS / Math.max(columns.length, 1));

  function read(offset: number, limit: number): RowsResult {
    const result = engine.query({ kind: 'rows', ...view, offset, limit }, clock);
    if (result.kind === 'problem') throw new Error(result.message);
    return result;
  }

  const { rowCount } = read(0, 0);
  let isWanted = true;

  async function* batches(): AsyncGenerator<Cell[][]> {
    for (let offset = 0; offset < rowCount; offset += batchRows) {
      // Waiting for the page's answer also lets the worker serve its other messages.
      isWanted = await onProgress(offset / rowCount);
      if (!isWanted) return;
      const { rows } = read(offset, batchRows);
      yield rows.map(([, cells]) => columns.map(({ id }) => cells[id] ?? null));
    }
  }

  const { timeZone } = clock;
  const blob = await exportBlob(format, { name, columns, rowCount, batches: batches(), timeZone });
  return isWanted ? blob : undefined;
}
