import { expose } from 'comlink';
import { DatasetEngine, type EngineSnapshot } from '../../engine/dataset-engine.ts';
import { exportBlob } from '../../formats/export.ts';
import type { FormatId } from '../../formats/options.ts';
import type { Clock } from '../../model/calendar.ts';
import type { RowsQuery } from '../../model/query.ts';
import type { RowsResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';

const BATCH_CELLS = 100_000;

export interface ExportOrder {
  format: FormatId;
  view: Pick<RowsQuery, 'filter' | 'search' | 'sort'>;
}

interface ExportJob extends ExportOrder {
  name: string;
  /** Changes go on arriving meanwhile, and the file must be of one moment. */
  snapshot: EngineSnapshot;
  clock: Clock;
}

/** `onProgress` hears the share that is done. */
async function writeExport(job: ExportJob, onProgress: (share: number) => void): Promise<Blob> {
  const { format, view, name, snapshot, clock } = job;
  const engine = DatasetEngine.fromSnapshot(snapshot);
  const columns = engine.describedColumns;
  const batchRows = Math.ceil(BATCH_CELLS / Math.max(columns.length, 1));

  function read(offset: number, limit: number): RowsResult {
    const result = engine.query({ kind: 'rows', ...view, offset, limit }, clock);
    if (result.kind === 'problem') throw new Error(result.message);
    return result;
  }

  const { rowCount } = read(0, 0);

  async function* batches(): AsyncGenerator<Cell[][]> {
    for (let offset = 0; offset < rowCount; offset += batchRows) {
      onProgress(offset / rowCount);
      const { rows } = read(offset, batchRows);
      yield rows.map(([, cells]) => columns.map(({ id }) => cells[id] ?? null));
    }
  }

  const { timeZone } = clock;
  return exportBlob(format, { name, columns, rowCount, batches: batches(), timeZone });
}

export type WriteExport = typeof writeExport;

expose(writeExport);
