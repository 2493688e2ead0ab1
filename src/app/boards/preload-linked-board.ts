import { liveDataset } from '../../client/datasets/live-dataset.ts';
import { until } from '../../client/signals.ts';
import { isWidgetKind } from '../../widgets/specs.ts';
import { preloadView } from '../../widgets/views.ts';
import { client } from '../state/client.ts';
import { delayLargeLoads } from '../state/large-loads.ts';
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
    delayLargeLoads((signal) => untilPublishedIsPainted(id, signal));
  };
  const stopWaiting = store.sub(userIdAtom, start);
  if (store.get(userIdAtom)) start();
}

async function preload(id: string): Promise<void> {
  // These bring the code of most kinds. React holds back for 300 ms what has had to wait for its own.
  Promise.all([preloadView('number'), preloadView('bar')]).catch(() => undefined);
  const letLinger = client.publishedBoard(id).subscribe(() => {});
  const { entities } = await until(
    client.board(id),
    (it) => it.entities !== undefined || it.status === 'gone',
  ).finally(letLinger);
  const widgets = [...(entities?.widgets.values() ?? [])];

  for (const { dataset_id } of widgets) if (dataset_id) liveDataset(client, dataset_id).preload();
  const kinds = widgets.map(({ kind }) => kind).filter(isWidgetKind);
  await Promise.all(kinds.map(preloadView));
}

/** Resolves as soon as it is known that the board has no published results. */
async function untilPublishedIsPainted(id: string, signal: AbortSignal): Promise<void> {
  // A hidden tab paints nothing.
  for (let isDrawn = false; !isDrawn && !signal.aborted && !document.hidden;) {
    const { status, boards } = client.publishedBoard(id).peek();
    if (status === 'gone' || (boards && !boards[id])) return;
    isDrawn = boards !== undefined && document.querySelector('[data-widget]') !== null;
    // A task posted from a frame's callback runs once that frame is painted.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  }
}
