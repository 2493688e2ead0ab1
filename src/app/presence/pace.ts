/** Of the 100 a second on Supabase's free plan, which counts each send and each delivery. */
const ROOM_MESSAGES_PER_SECOND = 40;
const SHORTEST_PAUSE_MS = 100;
const TALKER_MEMORY_MS = 3000;

/** Shares a room's budget of messages among the tabs that are using it. */
export class Pace {
  readonly #heardAt = new Map<string, number>();

  heard(tab: string, now: number): void {
    this.#heardAt.set(tab, now);
  }

  /** How long this tab waits after sending, in a room with this many others. */
  pauseMs(others: number, now: number): number {
    const pauseAmong = (talkers: number): number =>
      (1000 * talkers * (others + 1)) / ROOM_MESSAGES_PER_SECOND;
    // In a large room even a tab that talks all it may is silent for a long while.
    const memory = TALKER_MEMORY_MS + pauseAmong(this.#heardAt.size + 1);
    for (const [tab, at] of this.#heardAt) if (now - at > memory) this.#heardAt.delete(tab);
    return Math.max(pauseAmong(this.#heardAt.size + 1), SHORTEST_PAUSE_MS);
  }
}
