import type { Position } from '../../model/stream.ts';

/** Smaller datasets load about as fast as they would be read from the cache. */
export const WORTH_CACHING_ROWS = 10_000;
const AFTER_SEED_MS = 1000;
const AFTER_CHANGE_MS = 5 * 60_000;

/** Decides when a dataset is written to the cache: soon after a seed, and rarely after that. */
export class CacheSchedule {
  readonly #save: (position: Position) => void;
  #position: Position | undefined;
  #saved: Position | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(save: (position: Position) => void) {
    this.#save = save;
  }

  resumedAt(position: Position | undefined): void {
    this.#saved = position;
  }

  seeding(): void {
    this.#saved = undefined;
    this.cancel();
  }

  reached(position: Position, rowCount: number): void {
    this.#position = position;
    if (rowCount < WORTH_CACHING_ROWS || position.seq === this.#saved?.seq) return;
    this.#timer ??= setTimeout(
      () => this.#saveNow(),
      this.#saved ? AFTER_CHANGE_MS : AFTER_SEED_MS,
    );
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #saveNow(): void {
    this.#timer = undefined;
    this.#saved = this.#position;
    if (this.#position) this.#save(this.#position);
  }
}
