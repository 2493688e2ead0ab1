import { preloadView } from '../../widgets/views.ts';
import { WIDGET_KINDS } from '../../widgets/specs.ts';

/** Charts measure themselves, and tables then ask for the rows that fit. */
const SETTLING_FRAMES = 3;
/** One picture that never arrives must not hold up the playlist. */
const LONGEST_WAIT_MS = 10_000;

let views: Promise<unknown> | undefined;

/** Fetches every kind of widget, so that none is missing when it is needed during an outage. */
export function loadViews(): Promise<unknown> {
  return (views ??= Promise.allSettled(WIDGET_KINDS.map(preloadView)));
}

/** Resolves once nothing in the element is loading any more, or the wait is called off. */
export async function whenDrawn(element: Element, signal: AbortSignal): Promise<void> {
  await loadViews();
  const deadline = performance.now() + LONGEST_WAIT_MS;
  let calmFrames = 0;
  while (calmFrames < SETTLING_FRAMES && performance.now() < deadline && !signal.aborted) {
    await new Promise(requestAnimationFrame);
    calmFrames = element.querySelector('[aria-busy=true]') ? 0 : calmFrames + 1;
  }
}
