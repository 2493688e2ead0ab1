import type { TableUpdate } from '../../engine/lookup/source-table.ts';
import type { LookupRequest } from '../../model/lookup.ts';

/** The change that each of some datasets has reached, by its id. */
export type Positions = Record<string, number>;

/** Hears of each step that a source takes, with an update if the step touched what was asked for. */
export type OfferListener = (update: TableUpdate | undefined, positions: Positions) => void;

/** Asks a source, and returns the function that stops asking. */
export type FollowSource = (request: LookupRequest, listener: OfferListener) => () => void;

/** Of each dataset, the earliest of these positions. */
export function earliestPositions(all: Positions[]): Positions {
  const earliest: Positions = {};
  for (const [id, seq] of all.flatMap((it) => Object.entries(it))) {
    earliest[id] = Math.min(earliest[id] ?? seq, seq);
  }
  return earliest;
}

/** Keeps a dataset's requests open with their sources, and passes on what those say. */
export class SourceFeeds {
  readonly #follow: FollowSource;
  readonly #onStep: (name: string, update: TableUpdate | undefined) => void;
  readonly #feeds = new Map<string, { stop: () => void; positions: Positions }>();
  #isClosed = false;

  constructor(follow: FollowSource, onStep: (name: string, update?: TableUpdate) => void) {
    this.#follow = follow;
    this.#onStep = onStep;
  }

  /** Where the sources stood when they last spoke. */
  get positions(): Positions {
    return earliestPositions([...this.#feeds.values()].map(({ positions }) => positions));
  }

  ask(requests: Map<string, LookupRequest>): void {
    if (this.#isClosed) return;
    for (const [name, { stop }] of this.#feeds) {
      if (requests.has(name)) continue;
      stop();
      this.#feeds.delete(name);
      // Its table would go stale.
      this.#onStep(name, { kind: 'loading' });
    }
    for (const [name, request] of requests) {
      if (this.#feeds.has(name)) continue;
      const feed = { stop() {}, positions: {} };
      this.#feeds.set(name, feed);
      feed.stop = this.#follow(request, (update, positions) => {
        feed.positions = positions;
        this.#onStep(name, update);
      });
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const { stop } of this.#feeds.values()) stop();
  }
}
