import type { Client } from '../client/client.ts';
import { liveDataset } from '../client/datasets/live-dataset.ts';
import { until } from '../client/signals.ts';
import { isGone } from '../sync/errors.ts';

/** Where a stream stands in the database. One that is gone has nothing to wait for. */
export function presentSeq(client: Client, stream: string): Promise<number> {
  return client.request('read_changes', { stream }).then(
    ({ seq }) => seq,
    (error: unknown) => (isGone(error) ? -1 : Promise.reject(error)),
  );
}

/** Resolves once these datasets' answers hold all that had been written when it was called. */
export async function untilCurrent(client: Client, datasets: string[]): Promise<void> {
  for (const id of datasets) {
    const seq = await presentSeq(client, id);
    await client.catchUp();
    await until(
      liveDataset(client, id).state,
      ({ status, positions }) => status === 'gone' || (positions?.[id] ?? -1) >= seq,
    );
  }
}
