import { isWidgetKind } from '../../widgets/specs.ts';
import { preloadView } from '../../widgets/views.ts';
import { client } from '../state/client.ts';
import { userIdAtom } from '../state/session.ts';
import { store } from '../state/store.ts';

/**
 * A board's page renders only once the account and the workspace are in. When a visit begins on
 * one, this fetches its widgets, their code, results and rows meanwhile. They linger for the page,
 * which also reports any failure.
 */
export function preloadLinkedBoard(): void {
  const id = /^\/boards\/([\da-f-]{36})$/.exec(location.pathname)?.[1];
  if (!id) return;
  const start = (): void => {
    stopWaiting();
    preload(id).catch(() => undefined);
  };
  const stopWaiting = store.sub(userIdAtom, start);
  if (store.get(userIdAtom)) start();
}

async function preload(id: string): Promise<void> {
  // The rows take longest, so they do not wait for the stream's three requests in a row.
  const selecting = client.select('widgets', { board_id: id }, { patienceMs: 0 });
  const watching = [client.publishedBoard(id), client.board(id)].map((it) =>
    it.subscribe(() => {}),
  );
  const widgets = await selecting.finally(() => watching.forEach((letLinger) => letLinger()));

  for (const { dataset_id } of widgets) if (dataset_id) client.dataset(dataset_id).preload();
  const kinds = widgets.map(({ kind }) => kind).filter(isWidgetKind);
  await Promise.all(kinds.map(preloadView));
}
