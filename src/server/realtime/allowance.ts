/** Allows so many calls in each window of time. It answers at once, so frames keep their order. */
export function allowance(calls: number, windowMs: number): () => boolean {
  let windowEnd = 0;
  let used = 0;
  return () => {
    const now = performance.now();
    if (now >= windowEnd) {
      windowEnd = now + windowMs;
      used = 0;
    }
    return ++used <= calls;
  };
}
