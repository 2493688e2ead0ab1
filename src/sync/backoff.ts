const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 10_000;

/** Doubles with each failure, with jitter so that clients who lost a server together spread out. */
export function backoffMs(failures: number): number {
  const ceiling = Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS);
  return ceiling * (0.5 + Math.random() / 2);
}

/** A pause that can be cut short. */
export class Sleeper {
  #interrupt: (() => void) | undefined;

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.wake(), ms);
      this.#interrupt = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  wake(): void {
    this.#interrupt?.();
    this.#interrupt = undefined;
  }
}
