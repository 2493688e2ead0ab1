const FRAME_MS = 16;

/**
 * Returns a function that asks for `work` to run: straight away after a quiet spell, and otherwise
 * a frame after the last run ended. It uses timers, which unlike frames go on in a hidden tab.
 */
export function onceAFrame(work: () => unknown): () => void {
  return atMostEvery(FRAME_MS, work);
}

/** The same with a rest of any length. */
export function atMostEvery(restMs: number, work: () => unknown): () => void {
  let isBusy = false;
  let isWanted = false;

  async function run(): Promise<void> {
    isWanted = false;
    try {
      await work();
    } finally {
      setTimeout(() => {
        isBusy = isWanted;
        if (isWanted) void run();
      }, restMs);
    }
  }

  return () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    queueMicrotask(() => void run());
  };
}
