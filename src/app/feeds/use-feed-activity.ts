import { useQuery } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { atMostEvery } from '../../client/throttle.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { FeedKey, FeedRequest } from '../../model/feed.ts';
import { client } from '../state/client.ts';

/** A busy feed moves its dataset many times a second, and the list need not keep up with that. */
const AT_MOST_EVERY_MS = 1000;
/** No stream says that a colleague has made or revoked a key. */
const AT_LEAST_EVERY_MS = 5000;

export interface FeedActivity {
  keys: FeedKey[];
  /** Newest first. */
  requests: FeedRequest[];
}

async function readActivity(dataset: string): Promise<FeedActivity> {
  const [keys, requests] = await Promise.all([
    client.select('feed_keys', { dataset_id: dataset }),
    client.select('feed_requests', { dataset_id: dataset }),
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
}: Dataset): [FeedActivity | undefined, () => Promise<unknown>] {
  const { data, refetch } = useQuery({
    queryKey: ['feed', id],
    queryFn: () => readActivity(id),
    refetchInterval: AT_LEAST_EVERY_MS,
  });
  // While the server is out of reach the last list stays; the connection state says why.
  const refetchSoon = useMemo(() => atMostEvery(AT_MOST_EVERY_MS, refetch), [refetch]);
  const lastRequest = `${updated_at} ${refused_at}`;
  useEffect(() => refetchSoon(), [refetchSoon, lastRequest]);
  return [data, refetch];
}
