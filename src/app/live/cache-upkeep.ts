import { supabase } from './backend.ts';
import { cachedDatasetIds, dropCachedDataset } from './dataset-cache.ts';
import { onAccessChanged } from './doubts.ts';
import { userIdAtom } from './session.ts';
import { store } from './store.ts';

/** Drops a user's cached datasets when they sign out, and each one when they lose access to it. */
export function keepCachePrivate(): void {
  let userId = store.get(userIdAtom);

  store.sub(userIdAtom, () => {
    if (userId) void dropAllBut(userId, async () => []);
    userId = store.get(userIdAtom);
  });

  onAccessChanged(() => {
    if (userId) void dropAllBut(userId, stillReadable);
  });
}

async function stillReadable(ids: string[]): Promise<string[]> {
  const { data } = await supabase.from('datasets').select<'id', { id: string }>('id').in('id', ids);
  return data?.map(({ id }) => id) ?? ids;
}

async function dropAllBut(
  userId: string,
  keep: (ids: string[]) => Promise<string[]>,
): Promise<void> {
  const ids = await cachedDatasetIds(userId);
  if (ids.length === 0) return;
  const kept = new Set(await keep(ids));
  await Promise.all(ids.filter((id) => !kept.has(id)).map((id) => dropCachedDataset([userId, id])));
}
