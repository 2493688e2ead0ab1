import type { ReadonlySignal } from '@preact/signals-core';
import type { Client } from './client.ts';
import { onDemand } from './signals.ts';

const TICK_MS = 5000;

/** The time to within a few seconds, for what changes with no write, such as lateness. */
export function tickingClock({ host, events }: Client): ReadonlySignal<number> {
  return onDemand(host.now(), (time) => {
    const tick = (): void => void (time.value = host.now());
    const timer = setInterval(tick, TICK_MS);
    const stopResuming = events.on('resume', tick);
    return () => {
      clearInterval(timer);
      stopResuming();
    };
  });
}
