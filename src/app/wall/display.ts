import { useEffect, useState } from 'react';

const POINTER_REST_MS = 3000;
const ORBIT_STEP_MS = 60_000;
const ORBIT_STEPS = 24;
/** Of the screen's shorter side. */
const ORBIT_RADIUS = 0.005;

/** Browsers offer the lock only over HTTPS and on localhost, and drop it when the page is hidden. */
export function keepAwake(): void {
  if (!('wakeLock' in navigator)) return;
  const request = (): void => {
    if (!document.hidden) navigator.wakeLock.request('screen').catch(console.warn);
  };
  request();
  document.addEventListener('visibilitychange', request);
}

/** A slow circle against burn-in, in whole pixels so that text stays sharp. */
export function pixelShift(now: number): { left: number; top: number } {
  const angle = (Math.floor(now / ORBIT_STEP_MS) / ORBIT_STEPS) * 2 * Math.PI;
  const radius = Math.min(innerWidth, innerHeight) * ORBIT_RADIUS;
  return { left: Math.round(Math.cos(angle) * radius), top: Math.round(Math.sin(angle) * radius) };
}

export function usePointerActivity(): boolean {
  const [isActive, setActive] = useState(false);
  useEffect(() => {
    let rest: ReturnType<typeof setTimeout> | undefined;
    const wake = (): void => {
      setActive(true);
      clearTimeout(rest);
      rest = setTimeout(() => setActive(false), POINTER_REST_MS);
    };
    const left = new AbortController();
    addEventListener('pointermove', wake, { signal: left.signal });
    addEventListener('pointerdown', wake, { signal: left.signal });
    return () => {
      left.abort();
      clearTimeout(rest);
    };
  }, []);
  return isActive;
}
