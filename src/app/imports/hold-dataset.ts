import type { LiveDataset } from '../../client/datasets/live-dataset.ts';
import type { Cells, Row, RowId } from '../../model/row.ts';
import { FIRST_DRAFT_ROW_ID } from '../../model/row.ts';
import { supabase } from '../backend/supabase.ts';
import { client } from '../state/client.ts';
import type { ImportWorker } from './worker/import-worker.ts';

const PAGE_ROWS = 4000;
/** Hosted Supabase returns no more than this from one request. */
const REST_PAGE_ROWS = 1000;

/** Every confirmed row once, even if rows are deleted meanwhile and the later ones move up. */
async function* pagesOf(dataset: LiveDataset): AsyncGenerator<Row[]> {
  let lastId = 0;
  let offset = 0;
  for (;;) {
    const page = await dataset.query({ kind: 'rows', offset, limit: PAGE_ROWS });
    if (page.kind === 'problem') throw new Error(page.message);
    // Each page starts on a row already seen. One that does not may have skipped some.
    if (offset > 0 && (page.rows[0]?.[0] ?? Infinity) > lastId) {
      offset = Math.max(offset - PAGE_ROWS / 2, 0);
      continue;
    }
    const fresh = page.rows.filter(([id]) => id > lastId && id < FIRST_DRAFT_ROW_ID);
    lastId = fresh.at(-1)?.[0] ?? lastId;
    yield fresh;
    if (page.rows.length < PAGE_ROWS || (page.rows.at(-1)?.[0] ?? 0) > lastId) return;
    offset += PAGE_ROWS - 1;
  }
}

export async function fetchHandEdits(datasetId: string): Promise<Map<RowId, Cells>> {
  const edits = new Map<RowId, Cells>();
  for (let after = 0; ;) {
    const { data, error } = await supabase
      .from('records')
      .select<string, { id: RowId; hand_edits: Cells }>('id,hand_edits')
      .eq('dataset_id', datasetId)
      .not('hand_edits', 'is', null)
      .gt('id', after)
      .order('id')
      .limit(REST_PAGE_ROWS);
    if (error) throw new Error(`The dataset's edits could not be loaded: ${error.message}`);
    for (const { id, hand_edits } of data) edits.set((after = Number(id)), hand_edits);
    if (data.length < REST_PAGE_ROWS) return edits;
  }
}

/** Gives a worker a dataset's rows, as the database has them now. */
export async function holdDataset(
  worker: ImportWorker,
  datasetId: string,
  handEdits?: Map<RowId, Cells>,
): Promise<void> {
  const dataset = client.dataset(datasetId);
  await dataset.catchUp();
  await worker.ask((host) => host.startHolding(handEdits));
  for await (const rows of pagesOf(dataset)) await worker.ask((host) => host.hold(rows));
}
