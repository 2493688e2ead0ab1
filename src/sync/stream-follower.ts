import type { Change, ChangeMessage, ChangePage, Position } from '../model/stream.ts';
import { isGone, Unavailable } from './errors.ts';
import { backoffMs, Sleeper } from './retry.ts';
import type { Transport } from './transport.ts';

/** The message that was lost may have been the last, and then no gap ever shows. */
const SAFETY_CHECK_MS = 30_000;
/** Just over the window in which a stream spends its budget of messages. */
const BUDGET_WINDOW_MS = 300;
/** Beyond this, fetching the changes is as good as having kept them. */
const MAX_BUFFERED_CHANGES = 1000;

/** A local copy of what a stream describes. A follower calls it one step at a time. */
export interface Replica<C extends Change> {
  /** Starts a fresh copy. It may mix several moments, so it stays unseen until `apply` is whole. */
  seed(signal: AbortSignal): Promise<void>;
  /** `isWhole` says that the copy is now exactly the stream at `position`. */
  apply(changes: C[], position: Position, isWhole: boolean): Promise<void> | void;
}

/** `live` is joined and caught up; `behind` is anything less after it has once been whole. */
export type StreamStatus = 'loading' | 'live' | 'behind' | 'gone';

export interface StreamState {
  status: StreamStatus;
  /** Whether the last request got no answer. */
  isUnreachable: boolean;
  topic?: string;
}

export interface FollowerOptions<C extends Change> {
  transport: Transport;
  stream: string;
  replica: Replica<C>;
  /** For a stream that is not read with `read_changes`. */
  read?: (after?: number) => Promise<ChangePage<C>>;
  /** Where the replica stands, if it was seeded from a copy kept since an earlier visit. */
  resumeAt?: Promise<Position | undefined>;
  onState: (state: StreamState) => void;
}

/**
 * Keeps a replica equal to a stream. Messages may be dropped, repeated or reordered, so one is
 * applied only if it is next in sequence; anything uncertain is settled by asking the database.
 */
export class StreamFollower<C extends Change> {
  readonly #options: FollowerOptions<C>;
  readonly #stopped = new AbortController();
  readonly #sleeper = new Sleeper();
  readonly #buffer = new Map<number, C>();
  #state: StreamState = { status: 'loading', isUnreachable: false };
  #position: Position | undefined;
  #isJoined = false;
  #mustCheck = true;
  #checkAt = 0;
  /** Until then the stream may be making changes that it has no messages left for. */
  #silentUntil = 0;
  #waiters: (() => void)[] = [];
  #leaveTopic: (() => void) | undefined;

  constructor(options: FollowerOptions<C>) {
    this.#options = options;
    void this.#run();
  }

  /** Asks the database for anything missed. Resolves once that is applied, or the follower stops. */
  catchUp(): Promise<void> {
    if (this.#stopped.signal.aborted) return Promise.resolve();
    this.#checkNow();
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  stop(): void {
    this.#stopped.abort();
    this.#leaveTopic?.();
    this.#sleeper.wake();
    for (const resolve of this.#waiters.splice(0)) resolve();
  }

  async #run(): Promise<void> {
    this.#position = await this.#options.resumeAt;
    let failures = 0;
    while (!this.#stopped.signal.aborted) {
      try {
        await this.#step();
        failures = 0;
      } catch (error) {
        if (this.#stopped.signal.aborted) return;
        this.#fail(error);
        if (!isGone(error)) await this.#sleeper.sleep(backoffMs(failures++));
      }
    }
  }

  async #step(): Promise<void> {
    const untilCheck = this.#checkAt - Date.now();
    const next = this.#takeBuffered();
    if (next.length > 0) await this.#apply(next, true);
    else if (this.#mustCheck || this.#buffer.size > 0 || untilCheck <= 0) await this.#catchUp();
    else await this.#sleeper.sleep(Math.min(untilCheck, SAFETY_CHECK_MS));
  }

  #fail(error: unknown): void {
    if (isGone(error)) {
      this.#report({ status: 'gone', isUnreachable: false, topic: undefined });
      this.stop();
      return;
    }
    if (!(error instanceof Unavailable)) {
      // The replica may have applied part of something.
      console.error(error);
      this.#position = undefined;
    }
    this.#mustCheck = true;
    this.#report({ status: this.#statusWhileBehind(), isUnreachable: true });
  }

  async #catchUp(): Promise<void> {
    const waiting = this.#waiters.length;
    const wasJoined = this.#isJoined;
    this.#mustCheck = false;
    this.#checkAt =
      Date.now() < this.#silentUntil ? this.#silentUntil : Date.now() + SAFETY_CHECK_MS;
    this.#buffer.clear();

    let isWhole = false;
    while (!isWhole) isWhole = (await this.#fetchMissed()) || (await this.#seed());
    this.#report({ status: wasJoined && this.#isJoined ? 'live' : 'behind', isUnreachable: false });
    for (const resolve of this.#waiters.splice(0, waiting)) resolve();
  }

  /** Applies changes up to where the stream stands now, or returns false if that takes a seed. */
  async #fetchMissed(): Promise<boolean> {
    let target: number | undefined;
    while (this.#position) {
      const { epoch, seq } = this.#position;
      const page = await this.#read(seq);
      if (page.whole) return this.#replace(page, page.whole);
      const followsOn = page.seq === seq || page.changes[0]?.seq === seq + 1;
      if (page.epoch !== epoch || !followsOn) return false;

      target ??= page.seq;
      const isWhole = seq + page.changes.length >= target;
      await this.#apply(page.changes, isWhole);
      if (isWhole && this.#position) return true;
    }
    return false;
  }

  /**
   * The position is read first, so whatever the seed overlaps is among the changes after it.
   * Returns whether the copy is whole without them.
   */
  async #seed(): Promise<boolean> {
    this.#position = undefined;
    this.#buffer.clear();
    const page = await this.#read();
    if (page.whole) return this.#replace(page, page.whole);
    await this.#options.replica.seed(this.#stopped.signal);
    this.#position = { epoch: page.epoch, seq: page.seq };
    return false;
  }

  async #replace({ epoch, seq }: Position, whole: C): Promise<true> {
    await this.#options.replica.seed(this.#stopped.signal);
    this.#position = { epoch, seq };
    await this.#options.replica.apply([whole], this.#position, true);
    return true;
  }

  async #apply(changes: C[], isWhole: boolean): Promise<void> {
    if (!this.#position || changes.some((change) => change.reload)) {
      this.#position = undefined;
      this.#mustCheck = true;
      return;
    }
    this.#position = { epoch: this.#position.epoch, seq: this.#position.seq + changes.length };
    await this.#options.replica.apply(changes, this.#position, isWhole);
  }

  async #read(after?: number): Promise<ChangePage<C>> {
    const { transport, stream, read } = this.#options;
    const asking = read?.(after) ?? transport.call('read_changes', { stream, after });
    const page = (await asking) as ChangePage<C>;
    this.#stopped.signal.throwIfAborted();
    if (page.topic !== this.#state.topic) this.#listen(page.topic);
    return page;
  }

  #listen(topic: string): void {
    this.#leaveTopic?.();
    this.#isJoined = false;
    this.#report({ topic });
    this.#leaveTopic = this.#options.transport.listen(topic, {
      onMessage: (event, payload) => {
        if (event === 'change') this.#receive(payload as ChangeMessage<C>);
        else this.#checkNow();
      },
      onJoined: (joined) => {
        this.#isJoined = joined;
        if (!joined) this.#report({ status: this.#statusWhileBehind() });
        // After a join there is the gap to fill; after a loss, the topic may have been renamed.
        this.#checkNow();
      },
    });
  }

  #receive({ epoch, seq, change, more }: ChangeMessage<C>): void {
    if (more) {
      this.#silentUntil = Date.now() + BUDGET_WINDOW_MS;
      this.#checkAt = Math.min(this.#checkAt, this.#silentUntil);
    }
    const isSameEpoch = epoch === this.#position?.epoch;
    const isNews = !isSameEpoch || seq > (this.#position?.seq ?? 0);
    if (isNews && isSameEpoch && change && this.#buffer.size < MAX_BUFFERED_CHANGES) {
      this.#buffer.set(seq, change);
    } else if (isNews) {
      this.#mustCheck = true;
    }
    this.#sleeper.wake();
  }

  /** The buffered changes that come next in sequence. Any left behind are beyond a gap. */
  #takeBuffered(): C[] {
    // A catch-up that failed may have left a seed that is not yet whole.
    if (!this.#position || this.#state.isUnreachable) return [];
    const { seq } = this.#position;
    const next: C[] = [];
    for (let change; (change = this.#buffer.get(seq + next.length + 1));) next.push(change);
    for (const buffered of this.#buffer.keys()) {
      if (buffered <= seq + next.length) this.#buffer.delete(buffered);
    }
    return next;
  }

  #checkNow(): void {
    this.#mustCheck = true;
    this.#sleeper.wake();
  }

  #statusWhileBehind(): StreamStatus {
    return this.#state.status === 'loading' ? 'loading' : 'behind';
  }

  #report(update: Partial<StreamState>): void {
    const state = { ...this.#state, ...update };
    const { status, isUnreachable, topic } = this.#state;
    if (state.status === status && state.isUnreachable === isUnreachable && state.topic === topic) {
      return;
    }
    this.#state = state;
    this.#options.onState(state);
  }
}
