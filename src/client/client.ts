import { signal, type ReadonlySignal } from '@preact/signals-core';
import { dequal } from 'dequal';
import { createNanoEvents } from 'nanoevents';
import {
  takesMutation,
  type AnswerOf,
  type ArgsOf,
  type Exact,
  type FunctionName,
  type RowOf,
  type ViewName,
} from '../model/api.ts';
import type { Calendar, Clock } from '../model/calendar.ts';
import { setLocale } from '../model/format.ts';
import { newId } from '../model/id.ts';
import type { Change } from '../model/stream.ts';
import type { CallEdit, EditAnswer, RowEdit, Unsaved } from '../sync/edit.ts';
import { Outbox, type EditWatcher } from '../sync/outbox.ts';
import { withRetries, type Patience } from '../sync/retry.ts';
import { StreamFollower, type FollowerOptions } from '../sync/stream-follower.ts';
import type { Slice } from '../sync/transport.ts';
import { ConnectionMonitor, type Connection } from './connection.ts';
import { dropCachedDatasets } from './datasets/cache.ts';
import { BOARD_VIEWS, followEntities, SCREEN_VIEWS, WORKSPACE_VIEWS } from './entity-streams.ts';
import type { Host } from './host.ts';
import { followResults, type LiveResults } from './publishing/follow-results.ts';
import { byId } from './signals.ts';

interface Events {
  /** Messages may have been missed, or asking again may now succeed. */
  resume(): void;
  /** The user may have gained or lost a workspace, a role or a board. */
  access(): void;
  /** An edit was not saved, or only in part. */
  refused(unsaved: Unsaved, isPartial: boolean): void;
}

export interface Following {
  catchUp(): Promise<void>;
  stop(): void;
}

type NewEdit<Name extends FunctionName, Args> = { stream: string } & (
  | (Omit<CallEdit, 'call' | 'args' | 'preview'> &
      Partial<Pick<CallEdit, 'preview'>> & { call: Name; args: Exact<Args, ArgsOf<Name>> })
  /** `byHand`, the default, marks cells as typed, which imports warn before overwriting. */
  | { rows: Partial<RowEdit>; byHand?: boolean }
);

/**
 * One user's live view of a backend. Workspaces, boards and screens are signals, each
 * followed for as long as something watches it. So are datasets, through `liveDataset`.
 */
export class Client {
  readonly host: Host;
  readonly events = createNanoEvents<Events>();
  readonly connection: ReadonlySignal<Connection>;
  readonly waitingEdits = signal(0);
  /** Whether one of them keeps failing though the server can be reached. */
  readonly hasStuckEdit = signal(false);

  readonly workspace = byId((id) => followEntities(this, id, WORKSPACE_VIEWS));
  /** A deleted board's stream lives on with no board in it, since the board may be restored. */
  readonly board = byId((id) => followEntities(this, id, BOARD_VIEWS));
  readonly screen = byId((id) => followEntities(this, id, SCREEN_VIEWS));
  /** What a runner has published of a board at its default view. */
  readonly publishedBoard = byId((board): ReadonlySignal<LiveResults> =>
    followResults(this, (after) =>
      this.host.transport.call('read_board_results', { board, after }),
    ),
  );

  readonly #calendar = signal<Calendar>({ timeZone: 'UTC', weekStart: 1 });
  readonly #monitor: ConnectionMonitor;
  readonly #followings = new Set<Following>();
  #userId: string | undefined;
  #outbox: Outbox | undefined;
  #leaveOwnTopic: (() => void) | undefined;

  constructor(host: Host) {
    this.host = host;
    this.#monitor = new ConnectionMonitor(() => host.hasNetwork());
    this.connection = this.#monitor.connection;
    this.events.on('access', () => void this.dropUnreadableDatasets());
  }

  get userId(): string | undefined {
    return this.#userId;
  }

  /** What it holds when its user leaves waits for their next sign-in. */
  get outbox(): Outbox {
    return (this.#outbox ??= this.#openOutbox());
  }

  /** Says whose login the transport has, which is whose edits and cached rows are used. */
  setUser(userId: string | undefined): void {
    if (userId === this.#userId) return;
    void dropCachedDatasets(this.host.datasetCache, this.#userId);
    this.#leaveUser();
    this.#userId = userId;
    if (!userId) return;

    this.#outbox = this.#openOutbox();
    const onAccessChanged = (): void => {
      this.events.emit('access');
      this.events.emit('resume');
    };
    this.#leaveOwnTopic = this.host.transport.listen(`user:${userId}`, {
      onMessage: onAccessChanged,
      onJoined: (joined) => joined && onAccessChanged(),
    });
  }

  /** The one that every query is answered in: the open workspace's, or the screen's. */
  get calendar(): ReadonlySignal<Calendar> {
    return this.#calendar;
  }

  setCalendar(calendar: Calendar): void {
    setLocale(calendar.locale);
    if (!dequal(calendar, this.#calendar.peek())) this.#calendar.value = calendar;
  }

  readClock(): Clock {
    return { ...this.calendar.peek(), now: this.host.now() };
  }

  /**
   * Queues a write, which shows at once and is kept until the database has it. What is refused is
   * emitted. If that is all of it, it resolves with nothing.
   */
  edit<Name extends FunctionName, Args extends ArgsOf<Name>>(
    edit: NewEdit<Name, Args>,
  ): Promise<EditAnswer | undefined> {
    const base = { id: newId(), stream: edit.stream };
    return this.outbox.send(
      'rows' in edit
        ? {
            ...base,
            rows: { add: [], patch: [], remove: [], ...edit.rows },
            byHand: edit.byHand ?? true,
          }
        : { ...base, preview: [], ...edit },
    );
  }

  /**
   * Calls a function whose answer or refusal someone is waiting on. Rides out a short outage.
   * After `signal`, a write that takes a mutation id rejects only if it will not happen.
   */
  async request<Name extends FunctionName, Args extends ArgsOf<Name>>(
    name: Name,
    args: Exact<Args, ArgsOf<Name>>,
    patience: Patience = {},
  ): Promise<AnswerOf<Name>> {
    const { transport } = this.host;
    const mutation = takesMutation(name) ? newId() : undefined;
    const send = (signal?: AbortSignal): Promise<AnswerOf<Name>> =>
      transport.call<Name, Args>(name, mutation ? { ...args, mutation } : args, signal);
    try {
      return await withRetries(() => send(patience.signal), patience);
    } catch (error) {
      if (!mutation || !patience.signal?.aborted) throw error;
      // A try may have got through with its answer lost, or be held up on its way.
      const withdraw = (): Promise<boolean> => transport.call('withdraw_mutation', { mutation });
      if (await withRetries(withdraw)) throw error;
      return withRetries(() => send());
    }
  }

  /** The same for the rows of a view that no stream carries. */
  select<View extends ViewName>(
    view: View,
    slice: Slice<View>,
    patience?: Patience,
  ): Promise<RowOf<View>[]> {
    return withRetries(() => this.host.transport.select(view, slice), patience);
  }

  /** Follows a stream, and counts it towards the connection. `edits` shows the user's own on it. */
  follow<C extends Change>(
    options: Omit<FollowerOptions<C>, 'transport'> & { edits?: EditWatcher },
  ): Following {
    const follower: StreamFollower<C> = new StreamFollower({
      ...options,
      transport: this.host.transport,
      onState: (state) => {
        this.#monitor.report(follower, state);
        if (state.status === 'live') this.#outbox?.retryNow();
        options.onState(state);
      },
    });
    const stopWatchingEdits = options.edits && this.outbox.watch(options.stream, options.edits);
    const stopResuming = this.events.on('resume', () => void follower.catchUp());

    const following = {
      catchUp: () => follower.catchUp(),
      stop: () => {
        follower.stop();
        stopWatchingEdits?.();
        stopResuming();
        this.#monitor.report(follower);
        this.#followings.delete(following);
      },
    };
    this.#followings.add(following);
    return following;
  }

  /** Resolves once all that is followed is as the database had it when this was called. */
  async catchUp(): Promise<void> {
    await Promise.all([...this.#followings].map((following) => following.catchUp()));
  }

  /** Takes out of the cache what has been deleted, or may no longer be read. */
  dropUnreadableDatasets(): Promise<void> {
    const { datasetCache, transport } = this.host;
    return dropCachedDatasets(datasetCache, this.#userId, (id) =>
      transport.select('datasets', { id }).then(
        (found) => found.length > 0,
        () => true,
      ),
    );
  }

  /** Ends all traffic at once. Workers end as their datasets stop being watched. */
  stop(): void {
    this.#leaveUser();
    for (const following of this.#followings) following.stop();
  }

  #openOutbox(): Outbox {
    return new Outbox({
      transport: this.host.transport,
      storage: this.host.outboxStorage(this.#userId ?? ''),
      now: () => this.host.now(),
      onWaiting: (count, isStuck) => {
        this.waitingEdits.value = count;
        this.hasStuckEdit.value = isStuck;
      },
      onRefused: (unsaved, isPartial) => this.events.emit('refused', unsaved, isPartial),
    });
  }

  #leaveUser(): void {
    this.#outbox?.stop();
    this.#leaveOwnTopic?.();
    this.#outbox = this.#leaveOwnTopic = undefined;
  }
}
