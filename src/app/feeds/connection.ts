import type { FeedRequest } from '../../model/feed.ts';
import type { FeedActivity } from './use-feed-activity.ts';

export type FeedConnection =
  | { state: 'no-key' | 'waiting'; latest?: undefined }
  | { state: 'revoked' | 'refused' | 'late' | 'connected'; latest: FeedRequest };

/** Only a key that still works can be connected, whatever the others last sent. */
export function connectionOf({ keys, requests }: FeedActivity, isLate: boolean): FeedConnection {
  const latest = requests.find(({ key_id }) => keys.some(({ id }) => id === key_id));
  if (latest?.status === 200) return { state: isLate ? 'late' : 'connected', latest };
  if (latest) return { state: 'refused', latest };
  if (keys.some(({ used_at }) => used_at === null) || !requests[0]) {
    return { state: keys.length > 0 ? 'waiting' : 'no-key' };
  }
  return { state: 'revoked', latest: requests[0] };
}
