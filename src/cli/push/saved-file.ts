import fs from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadInput } from '../input.ts';

const LOOK_EVERY_MS = 250;
const SETTLE_MS = 1000;
/** A file that has shrunk or stops mid-line may be a save that has stalled, and gets longer. */
const SUSPECT_SETTLE_MS = 5000;
const LINE_FEED = 10;

/**
 * A file that someone may be saving. It is looked at by name rather than watched for events, which
 * shared folders do not send and which a save that renames over the file would end.
 */
export class SavedFile {
  readonly #path: string;
  #stamp: string | undefined;
  #last: { length: number; endsLine: boolean } | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** Resolves when the file differs from the last reading, or after `timeoutMs`. */
  async untilChanged(timeoutMs: number): Promise<void> {
    const deadline = Date.now() + timeoutMs;
    while (Date.now() < deadline) {
      const stamp = await this.#look();
      if (stamp !== undefined && stamp !== this.#stamp) return;
      await sleep(LOOK_EVERY_MS);
    }
  }

  /** Its content, once that has stopped changing. */
  async read(): Promise<Uint8Array> {
    for (;;) {
      this.#stamp = await this.#look();
      await sleep(SETTLE_MS);
      if (await this.#hasChanged()) continue;

      const bytes = await loadInput(this.#path);
      const now = { length: bytes.length, endsLine: bytes.at(-1) === LINE_FEED };
      const before = this.#last ?? now;
      if (now.length < before.length || (before.endsLine && !now.endsLine))
        await sleep(SUSPECT_SETTLE_MS);
      if (await this.#hasChanged()) continue;

      this.#last = now;
      return bytes;
    }
  }

  async #hasChanged(): Promise<boolean> {
    return (await this.#look()) !== this.#stamp;
  }

  async #look(): Promise<string | undefined> {
    const stats = await fs.stat(this.#path).catch(() => undefined);
    return stats && [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
  }
}
