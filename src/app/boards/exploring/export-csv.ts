import { exportBlob } from '../../../formats/export.ts';
import type { Cell } from '../../../model/row.ts';
import { download } from '../../../ui/download.ts';
import type { WidgetExport, Results } from '../../../widgets/contract.ts';
import { calendarAtom } from '../../live/calendar.ts';
import { queryOnce } from '../../live/datasets.ts';
import { store } from '../../live/store.ts';
import type { Drawing } from '../host/use-widget-state.ts';

const BATCH_ROWS = 20_000;

function exportOf(drawing: Drawing, results: Results = drawing.results): WidgetExport {
  const data = { ...drawing, results, calendar: store.get(calendarAtom) };
  return drawing.spec.toExport?.(data) ?? { header: [], rows: [] };
}

/** A list of rows shows a page at a time, but is exported whole. */
async function* allRows(datasetId: string, drawing: Drawing): AsyncIterable<Cell[][]> {
  const { main } = drawing.spec.queries(drawing.config, drawing.columns, drawing.scope);
  if (main?.kind !== 'rows') return yield exportOf(drawing).rows;

  for (let offset = 0; ; offset += BATCH_ROWS) {
    const page = await queryOnce(datasetId, { ...main, offset, limit: BATCH_ROWS });
    if (page.kind === 'problem') throw new Error(page.message);
    yield exportOf(drawing, { main: page }).rows;
    if (offset + BATCH_ROWS >= page.rowCount) return;
  }
}

export async function exportCsv(datasetId: string, drawing: Drawing, name: string): Promise<void> {
  const { header, rows } = exportOf(drawing);
  const blob = await exportBlob('csv', {
    name,
    columns: header.map((column) => ({ name: column, type: 'text' })),
    rowCount: rows.length,
    batches: allRows(datasetId, drawing),
    timeZone: store.get(calendarAtom).timeZone,
  });
  download(blob, `${name}.csv`);
}
