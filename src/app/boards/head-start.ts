import { isWidgetKind } from '../../widgets/specs.ts';
import { preloadView } from '../../widgets/views.ts';
import { openDatasets } from '../live/datasets.ts';
import { userIdAtom } from '../live/session.ts';
import { store } from '../live/store.ts';
import { boardStreamAtom } from './board-stream.ts';

/**
 * A board's page renders only once the account and the workspace are in. When a visit begins on
 * one, this fetches its widgets, their code and their rows meanwhile. They linger for the page.
 */
export function startOnLinkedBoard(): void {
  const id = /^\/boards\/([^/]+)$/.exec(location.pathname)?.[1];
  if (!id) return;
  const start = (): void => {
    stopWaiting();
    loadAhead(id);
  };
  const stopWaiting = store.sub(userIdAtom, start);
  if (store.get(userIdAtom)) start();
}

function loadAhead(id: string): void {
  const stop = store.sub(boardStreamAtom(id), () => {
    const { status, entities } = store.get(boardStreamAtom(id));
    if (!entities && status !== 'gone') return;
    stop();
    for (const { kind, dataset_id } of entities?.widgets.values() ?? []) {
      if (dataset_id) openDatasets.warm(dataset_id);
      if (isWidgetKind(kind)) preloadView(kind).catch(() => undefined);
    }
  });
}
