import { useCallback, useEffect, useRef, useState } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import type { FeedKey, FeedRequest } from '../../model/feed.ts';
import { withRetries } from '../../sync/retry.ts';
import { transport } from '../live/backend.ts';

/** A busy feed moves its dataset many times a second, and the list need not keep up with that. */
const AT_MOST_EVERY_MS = 1000;

export interface FeedActivity {
  keys: FeedKey[];
  /** Newest first. */
  requests: FeedRequest[];
}

async function readActivity(dataset: string): Promise<FeedActivity> {
  const [keys, requests] = await Promise.all([
    transport.select<FeedKey>({ view: 'feed_keys', column: 'dataset_id', value: dataset }),
    transport.select<FeedRequest>({ view: 'feed_requests', column: 'dataset_id', value: dataset }),
  ]);
  return {
    keys: keys.toSorted((a, b) => a.created_at.localeCompare(b.created_at)),
    requests: requests.toReversed(),
  };
}

/** Read again whenever the dataset's stream says that a request came, taken or refused. */
export function useFeedActivity({
  id,
  updated_at,
  refused_at,
}: Dataset): [FeedActivity | undefined, () => Promise<void>] {
  const [activity, setActivity] = useState<FeedActivity>();
  const lastReadAt = useRef(0);

  const refresh = useCallback(async () => {
    const startedAt = (lastReadAt.current = Date.now());
    // While the server is out of reach the last list stays; the connection state says why.
    const read = await withRetries(() => readActivity(id)).catch(() => undefined);
    if (read && lastReadAt.current === startedAt) setActivity(read);
  }, [id]);

  const lastRequest = `${updated_at} ${refused_at}`;
  useEffect(() => {
    const wait = Math.max(lastReadAt.current + AT_MOST_EVERY_MS - Date.now(), 0);
    const timer = setTimeout(() => void refresh(), wait);
    return () => clearTimeout(timer);
  }, [refresh, lastRequest]);

  return [activity, refresh];
}
