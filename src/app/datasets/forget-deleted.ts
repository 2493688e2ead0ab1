import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import { datasetsAtom } from './dataset-atoms.ts';

/** An open dataset hears of its own deletion. This clears the cache of those that are not open. */
export function forgetDeletedDatasets(): void {
  let listed = store.get(datasetsAtom);
  store.sub(datasetsAtom, () => {
    const before = listed;
    listed = store.get(datasetsAtom);
    if ([...before.keys()].some((id) => !listed.has(id))) void client.dropUnreadableDatasets();
  });
}
