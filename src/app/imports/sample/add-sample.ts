import { inBatches } from '../../../formats/batches.ts';
import type { Column } from '../../../model/column.ts';
import type { Import } from '../../../model/import.ts';
import type { Cells } from '../../../model/row.ts';
import { workspaceIdAtom } from '../../accounts/workspace-atoms.ts';
import { createBoard } from '../../boards/board-actions.ts';
import { track } from '../../files/transfers.ts';
import { client } from '../../state/client.ts';
import { store } from '../../state/store.ts';
import { importNewDataset, leadToBoard, onDataset } from '../run.ts';
import { ORDER_COLUMNS, sampleOrders, type Order } from './orders.ts';
import { QUOTA_COLUMNS, sampleQuotas } from './quotas.ts';
import { revenueMetric, SHOWCASE_VIEW, showcaseWidgets } from './showcase.ts';

const DATASET_NAME = 'Sample orders';
const QUOTAS_NAME = 'Sample quotas';
const BOARD_NAME = 'Outdoor shop';

export function isSampleImport({ settings }: Import): boolean {
  return typeof settings === 'object' && settings !== null && 'sample' in settings;
}

/** By position, which a column's id keeps even when it has been renamed or others removed. */
export function cellsOfOrder(order: Order, columns: Column[]): Cells {
  const cells: Cells = {};
  for (const [index, { name, type }] of ORDER_COLUMNS.entries()) {
    const id = `c${index + 1}`;
    if (columns.some((it) => it.id === id && it.type === type)) cells[id] = order[name];
  }
  return cells;
}

/** Imports the sample as any file would be, and leads to its board. */
export async function addSample(): Promise<void> {
  const workspace = store.get(workspaceIdAtom);
  const startedAt = location.pathname;
  const { now, timeZone } = client.readClock();
  const orders = sampleOrders(now, timeZone);

  const done = await track(DATASET_NAME, 'writing', (tracker) =>
    importNewDataset(
      {
        workspace,
        name: DATASET_NAME,
        columns: ORDER_COLUMNS,
        source: 'Sample data',
        settings: { sample: true },
      },
      (columns) =>
        inBatches(orders.length, (start, end) =>
          orders.slice(start, end).map((order) => cellsOfOrder(order, columns)),
        ),
      tracker,
    ),
  );
  if (!done) return;

  const rows = sampleQuotas(orders, now, timeZone);
  const quotas = await track(QUOTAS_NAME, 'writing', (tracker) =>
    importNewDataset(
      { workspace, name: QUOTAS_NAME, columns: QUOTA_COLUMNS, source: 'Sample data' },
      (columns) =>
        inBatches(rows.length, (start, end) =>
          rows
            .slice(start, end)
            .map((row) => Object.fromEntries(columns.map(({ id }, index) => [id, row[index]]))),
        ),
      tracker,
    ),
  );
  if (!quotas) return;

  const metric = revenueMetric(done.columns, quotas.datasetId, quotas.columns);
  const { id } = await client.request('save_metric', { dataset: done.datasetId, metric });
  const widgets = onDataset(showcaseWidgets(done.columns, id), done.datasetId);
  const boardId = await createBoard(workspace, BOARD_NAME, widgets, SHOWCASE_VIEW);
  leadToBoard(boardId, BOARD_NAME, startedAt);
}
