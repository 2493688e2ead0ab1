import type { Drawing } from '../../../client/boards/widget-state.ts';
import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import { exportBlob } from '../../../formats/export.ts';
import type { Cell } from '../../../model/row.ts';
import { download } from '../../../ui/download.ts';
import type { WidgetExport, Results } from '../../../widgets/contract.ts';
import { exportWidget } from '../../../widgets/exports.ts';
import type { TableConfig } from '../../../widgets/table/spec.ts';
import { client } from '../../state/client.ts';

const BATCH_ROWS = 20_000;

function exportOf(drawing: Drawing, results: Results = drawing.results): WidgetExport {
  const data = { ...drawing, results, calendar: client.calendar.peek() };
  return exportWidget(drawing.kind, data);
}

/** A list of rows shows a page at a time, but is exported whole. */
async function* allRows(datasetId: string, drawing: Drawing): AsyncIterable<Cell[][]> {
  const { main } = drawing.queries;
  if (main?.kind !== 'rows') return yield exportOf(drawing).rows;

  const { topRows = Infinity } = drawing.config as TableConfig;
  const limit = Math.min(BATCH_ROWS, topRows);
  for (let offset = 0; ; offset += BATCH_ROWS) {
    const page = await liveDataset(client, datasetId).query({ ...main, offset, limit });
    if (page.kind === 'problem') throw new Error(page.message);
    yield exportOf(drawing, { main: page }).rows;
    if (offset + limit >= Math.min(page.rowCount, topRows)) return;
  }
}

export async function exportCsv(datasetId: string, drawing: Drawing, name: string): Promise<void> {
  const { columns, rows } = exportOf(drawing);
  const blob = await exportBlob('csv', {
    name,
    columns,
    rowCount: rows.length,
    batches: allRows(datasetId, drawing),
    timeZone: client.calendar.peek().timeZone,
  });
  download(blob, `${name}.csv`);
}
