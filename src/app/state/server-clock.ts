import { atom, useAtomValue } from 'jotai';
import { useNow } from '../../ui/use-now.ts';
import { store } from './store.ts';

/** Less than this is not worth answering every query again. */
const TOLERANCE_MS = 1000;

/** How far the server's clock is ahead of this machine's, which on a television may be years. */
export const clockSkewAtom = atom(0);

/** Takes what the server's clock read during a request that began at `askedAt` and has just ended. */
export function setServerClock(reading: number, askedAt: number): void {
  const [least, most] = [reading - Date.now(), reading - askedAt];
  const skew = store.get(clockSkewAtom);
  // A slow answer says little, so the clock is moved only when the answer rules it out.
  if (skew < least - TOLERANCE_MS || skew > most + TOLERANCE_MS) {
    store.set(clockSkewAtom, (least + most) / 2);
  }
}

export function serverNow(): number {
  return Date.now() + store.get(clockSkewAtom);
}

export function useServerNow(intervalMs: number): number {
  return useNow(intervalMs) + useAtomValue(clockSkewAtom);
}
