import { useCallback, useLayoutEffect, useRef } from 'react';

/** A handler that keeps its identity and calls the latest `handler`, so that a child can be memoised. */
export function useStable<Args extends unknown[], Outcome>(
  handler: (...args: Args) => Outcome,
): (...args: Args) => Outcome {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  return useCallback((...args) => latest.current(...args), []);
}
