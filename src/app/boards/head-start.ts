import type { Widget } from '../../model/board.ts';
import { isWidgetKind } from '../../widgets/specs.ts';
import { preloadView } from '../../widgets/views.ts';
import { transport } from '../live/backend.ts';
import { openDatasets } from '../live/datasets.ts';
import { userIdAtom } from '../live/session.ts';
import { store } from '../live/store.ts';
import { boardStreamAtom } from './board-stream.ts';

/**
 * A board's page renders only once the account and the workspace are in. When a visit begins on
 * one, this fetches its widgets, their code and their rows meanwhile. They linger for the page,
 * which also reports any failure.
 */
export function startOnLinkedBoard(): void {
  const id = /^\/boards\/([\da-f-]{36})$/.exec(location.pathname)?.[1];
  if (!id) return;
  const start = (): void => {
    stopWaiting();
    loadAhead(id).catch(() => undefined);
  };
  const stopWaiting = store.sub(userIdAtom, start);
  if (store.get(userIdAtom)) start();
}

async function loadAhead(id: string): Promise<void> {
  // The rows take longest, so they do not wait for the stream's three requests in a row.
  const glimpse = transport.select<Widget>({ view: 'widgets', column: 'board_id', value: id });
  const letLinger = store.sub(boardStreamAtom(id), () => {});
  const widgets = await glimpse.finally(letLinger);

  for (const { dataset_id } of widgets) if (dataset_id) openDatasets.warm(dataset_id);
  const kinds = widgets.map(({ kind }) => kind).filter(isWidgetKind);
  await Promise.all(kinds.map(preloadView));
}
