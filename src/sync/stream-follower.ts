import { dequal } from 'dequal';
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
/** Fetching a change that no message carried takes less than this, and is not news. */
const BEHIND_AFTER_MS = 2000;

/** A local copy of what a stream describes. A follower calls it one step at a time. */
export interface Replica<C extends Change> {
  /**
   * Starts a fresh copy, and may say which change it starts from. It may mix several moments, so
   * it stays unseen until `apply` is whole, but none from beyond the next change that says `reload`.
   */
  seed(signal: AbortSignal): Promise<number | void>;
  /** Fetches the `spans` of the changes that it has been given, on the same terms as a seed. */
  refill?(position: Position, signal: AbortSignal): Promise<void>;
  /** `isWhole` says that the copy is now exactly the stream at `position`. */
  apply(changes: C[], position: Position, isWhole: boolean): Promise<void> | void;
}

/** `live` is joined and caught up; `behind` is anything less after it has once been whole. */
export type StreamStatus = 'loading' | 'live' | 'behind' | 'gone';

export interface StreamState {
  status: StreamStatus;
  /** Whether the last request got no answer. */
  isUnreachable: boolean;
  /** Whether the topic's messages are arriving. */
  isJoined: boolean;
  /**
   * When the copy was last known to be current, by this machine's clock. Present once that is more
   * than a moment ago, whatever the cause.
   */
  behindSince?: number;
  topic?: string;
}

/**
 * `unseen` is not to be shown until it is caught up; `partial` lacks the rows of a large import;
 * `loaded` has just been fetched, and is whole once the changes that this overlapped are applied.
 */
type CopyState = 'unseen' | 'partial' | 'loaded' | 'whole';

export interface FollowerOptions<C extends Change> {
  transport: Transport;
  stream: string;
  replica: Replica<C>;
  /** For a stream that is not read with `read_changes` alone. */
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
  #state: StreamState = { status: 'loading', isUnreachable: false, isJoined: false };
  #position: Position | undefined;
  #copy: CopyState = 'unseen';
  /** The last change that is known to exist, other than those in the buffer. */
  #announced = 0;
  /** The copy holds all that had happened by then. Absent while nothing says that it lacks any. */
  #currentAt: number | undefined;
  /** What `#currentAt` becomes when the copy is next whole. */
  #fetchedAt = 0;
  #overdue: ReturnType<typeof setTimeout> | undefined;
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
    clearTimeout(this.#overdue);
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
      this.#report({
        status: 'gone',
        isUnreachable: false,
        behindSince: undefined,
        topic: undefined,
      });
      this.stop();
      return;
    }
    if (!(error instanceof Unavailable)) {
      // The replica may have applied part of something.
      console.error(error);
      this.#position = undefined;
    }
    this.#mustCheck = true;
    this.#doubt();
    this.#report({ status: this.#statusWhileBehind(), isUnreachable: true });
  }

  async #catchUp(): Promise<void> {
    const [waiting, startedAt] = [this.#waiters.length, Date.now()];
    const wasJoined = this.#state.isJoined;
    this.#mustCheck = false;
    this.#checkAt =
      Date.now() < this.#silentUntil ? this.#silentUntil : Date.now() + SAFETY_CHECK_MS;
    this.#buffer.clear();

    let isWhole = false;
    while (!isWhole) isWhole = (await this.#fetchMissed()) || (await this.#seed());

    const isFollowing = wasJoined && this.#state.isJoined;
    const hasMissed = this.#announced > (this.#position?.seq ?? 0);
    this.#mustCheck ||= hasMissed;
    const behindSince = this.#setCurrentAt(isFollowing && !hasMissed ? undefined : this.#fetchedAt);
    this.#report({ status: isFollowing && !behindSince ? 'live' : 'behind', behindSince });
    // A load that an earlier try began may have been overtaken before they asked.
    if (hasMissed && this.#fetchedAt < startedAt) return;
    for (const resolve of this.#waiters.splice(0, waiting)) resolve();
  }

  /**
   * Makes the copy whole, and no older than this call, or returns false if that takes a seed. What
   * has just been loaded is shown even if an import has overtaken it, so that every load ends.
   */
  async #fetchMissed(): Promise<boolean> {
    let target: { seq: number; askedAt: number } | undefined;
    while (this.#position) {
      const { epoch, seq } = this.#position;
      const askedAt = Date.now();
      const page = await this.#read(seq);
      if (page.whole) return this.#replace(page, page.whole, askedAt);
      if (page.epoch !== epoch || page.seq !== seq) this.#doubt(askedAt);
      const followsOn = page.seq === seq || page.changes[0]?.seq === seq + 1;
      if (page.epoch !== epoch || !followsOn) return false;
      this.#announced = Math.max(this.#announced, page.seq);

      const overtakenAt = page.changes.findIndex((change) => change.reload);
      if (this.#copy === 'loaded' && overtakenAt >= 0) {
        return this.#apply(page.changes.slice(0, overtakenAt), true);
      }

      target ??= { seq: page.seq, askedAt };
      const hasArrived = seq + page.changes.length >= target.seq;
      if (hasArrived) this.#fetchedAt = target.askedAt;
      if (await this.#apply(page.changes, hasArrived)) return true;
      if (hasArrived && this.#position) {
        await this.#options.replica.refill?.(this.#position, this.#stopped.signal);
        this.#copy = 'loaded';
        target = undefined;
      }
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
    const askedAt = Date.now();
    const page = await this.#read();
    if (page.whole) return this.#replace(page, page.whole, askedAt);
    const seq = (await this.#options.replica.seed(this.#stopped.signal)) ?? page.seq;
    this.#startAt({ epoch: page.epoch, seq }, askedAt);
    return false;
  }

  async #replace({ epoch, seq }: Position, whole: C, askedAt: number): Promise<true> {
    await this.#options.replica.seed(this.#stopped.signal);
    this.#startAt({ epoch, seq }, askedAt);
    await this.#options.replica.apply([whole], { epoch, seq }, true);
    this.#copy = 'whole';
    return true;
  }

  #startAt(position: Position, fetchedAt: number): void {
    this.#position = position;
    this.#announced = position.seq;
    this.#fetchedAt = fetchedAt;
    this.#copy = 'loaded';
  }

  /** Returns whether the copy is whole, which it is after the last changes unless one says `reload`. */
  async #apply(changes: C[], areLast: boolean): Promise<boolean> {
    const reloads = changes.filter((change) => change.reload);
    if (!this.#position || reloads.some((change) => !change.spans)) {
      this.#position = undefined;
      return false;
    }
    if (reloads.length > 0) this.#copy = 'partial';
    const isWhole = areLast && this.#copy !== 'partial';
    this.#position = { epoch: this.#position.epoch, seq: this.#position.seq + changes.length };
    await this.#options.replica.apply(changes, this.#position, isWhole);
    if (isWhole) this.#copy = 'whole';
    return isWhole;
  }

  async #read(after?: number): Promise<ChangePage<C>> {
    const { transport, stream, read } = this.#options;
    const asking = read?.(after) ?? transport.call('read_changes', { stream, after });
    const page = (await asking) as ChangePage<C>;
    this.#stopped.signal.throwIfAborted();
    this.#report({ isUnreachable: false });
    if (page.more) this.#expectSilence();
    if (page.topic !== this.#state.topic) this.#listen(page.topic);
    return page;
  }

  #listen(topic: string): void {
    this.#leaveTopic?.();
    this.#report({ topic, isJoined: false });
    this.#leaveTopic = this.#options.transport.listen(topic, {
      onMessage: (event, payload) => {
        if (event === 'change') this.#receive(payload as ChangeMessage<C>);
        else this.#checkNow();
      },
      onJoined: (isJoined) => {
        this.#report({ isJoined, ...(!isJoined && { status: this.#statusWhileBehind() }) });
        if (!isJoined) this.#doubt();
        // After a join there is the gap to fill; after a loss, the topic may have been renamed.
        this.#checkNow();
      },
    });
  }

  #receive({ epoch, seq, change, more }: ChangeMessage<C>): void {
    if (more) this.#expectSilence();
    const isSameEpoch = epoch === this.#position?.epoch;
    const isNews = !isSameEpoch || seq > (this.#position?.seq ?? 0);
    const isComplete = change && !change.reload;
    if (isNews && isSameEpoch && isComplete && this.#buffer.size < MAX_BUFFERED_CHANGES) {
      this.#buffer.set(seq, change);
    } else if (isNews) {
      if (isSameEpoch) this.#announced = Math.max(this.#announced, seq);
      this.#mustCheck = true;
      this.#doubt();
    }
    this.#sleeper.wake();
  }

  #expectSilence(): void {
    this.#silentUntil = Date.now() + BUDGET_WINDOW_MS;
    this.#checkAt = Math.min(this.#checkAt, this.#silentUntil);
  }

  /** The buffered changes that come next in sequence. Any left behind are beyond a gap. */
  #takeBuffered(): C[] {
    if (!this.#position || this.#copy !== 'whole') return [];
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

  /** From this time on the copy may lack something, or from earlier if this machine has slept. */
  #doubt(since = Date.now()): void {
    if (this.#currentAt !== undefined || this.#state.status === 'loading') return;
    this.#setCurrentAt(Math.min(since, this.#fetchedAt + SAFETY_CHECK_MS));
  }

  /** Returns the time if it is overdue already, and reports it when it comes to be. */
  #setCurrentAt(time: number | undefined): number | undefined {
    this.#currentAt = time;
    clearTimeout(this.#overdue);
    if (time === undefined) return undefined;
    const wait = time + BEHIND_AFTER_MS - Date.now();
    this.#overdue = setTimeout(() => this.#report({ status: 'behind', behindSince: time }), wait);
    return wait > 0 ? undefined : time;
  }

  #report(update: Partial<StreamState>): void {
    const state = { ...this.#state, ...update };
    if (this.#stopped.signal.aborted || dequal(state, this.#state)) return;
    this.#state = state;
    this.#options.onState(state);
  }
}
