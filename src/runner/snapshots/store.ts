import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { liveDataset } from '../../client/datasets/live-dataset.ts';
import { arrowParts } from '../../engine/store/arrow-writer.ts';
import { RowStore } from '../../engine/store/row-store.ts';
import { newId } from '../../model/id.ts';
import { withRetries } from '../../sync/retry.ts';
import type { JobContext } from '../job-context.ts';

const compress = promisify(gzip);

/** Stores a dataset's rows as they are now, a part at a time so that other jobs get their turns. */
export async function storeSnapshot({ client, lease }: JobContext, dataset: string): Promise<void> {
  const { transport } = client.host;
  if (!(await transport.call('begin_snapshot', { lease, dataset }))) return;

  const { position, snapshot } = await liveDataset(client, dataset).stampedSnapshot();
  const store = new RowStore();
  store.setColumns(snapshot.columns);
  store.load(snapshot.store);
  const stamp = {
    id: newId(),
    ...position,
    column_types: Object.fromEntries([...store.vectors].map(([id, { type }]) => [id, type])),
    row_count: store.ids.size,
  };

  const parts = arrowParts(store);
  for (let [part, next] = [0, parts.next()]; !next.done; part++) {
    const compressing = compress(next.value);
    next = parts.next();
    const base64 = (await compressing).toString('base64');
    const args = { lease, dataset, stamp, part, base64, is_last: next.done === true };
    await withRetries(() => transport.call('write_snapshot_part', args));
  }
}
