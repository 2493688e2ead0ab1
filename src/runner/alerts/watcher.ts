import { computed, type ReadonlySignal } from '@preact/signals-core';
import { dequal } from 'dequal';
import { liveDataset } from '../../client/datasets/live-dataset.ts';
import { earliestPositions } from '../../client/datasets/source-feeds.ts';
import { followEntities, type LiveEntities } from '../../client/entity-streams.ts';
import type { JobContext } from '../job-context.ts';
import { Loop } from '../loop.ts';
import { Watch, type CheckRecord } from './watch.ts';

const VIEWS = { alerts: 'workspace_id', sources: 'workspace_id' } as const;
/** Keeps a statement short. */
const ALERTS_PER_CALL = 100;

/** Watches a workspace's alerts, and records each change of state together with its messages. */
export class AlertWatcher {
  readonly #context: JobContext;
  readonly #onMessages: () => void;
  readonly #stream: ReadonlySignal<LiveEntities<typeof VIEWS>>;
  readonly #watches = new Map<string, Watch>();
  readonly #loop: Loop;
  #unsubscribe: (() => void) | undefined;
  #shouldRest = false;
  #lastRest: object | undefined;

  constructor(context: JobContext, onMessages: () => void) {
    this.#context = context;
    this.#onMessages = onMessages;
    this.#stream = followEntities(context.client, context.workspace, VIEWS);
    this.#loop = new Loop(() => this.#round(), context.log, 'Could not check the alerts');
  }

  /** With `isLean`, it asks to be relieved of them until something changes. */
  serve(hasAlerts: boolean, isLean: boolean): void {
    this.#shouldRest = isLean;
    if (hasAlerts) this.#unsubscribe ??= this.#stream.subscribe(() => this.#loop.wake());
    else {
      this.#unsubscribe?.();
      this.#unsubscribe = undefined;
    }
    this.#loop.wake();
  }

  stop(): void {
    this.serve(false, false);
    this.#loop.stop();
    for (const id of this.#watches.keys()) this.#drop(id);
  }

  async #round(): Promise<number> {
    const { host } = this.#context.client;
    const hasMore = await this.#followList();
    const due = [...this.#watches.values()].filter(({ dueAt }) => dueAt <= host.now());
    const records: CheckRecord[] = [];
    for (const watch of due) {
      const record = await watch.look();
      if (record) records.push(record);
      if (records.length === ALERTS_PER_CALL) break;
    }
    if (records.length > 0) await this.#record(records);
    else if (this.#shouldRest && !hasMore) await this.#rest();
    const dueAt = Math.min(...[...this.#watches.values()].map((it) => it.dueAt));
    return hasMore ? 0 : dueAt - host.now();
  }

  /** Brings the watches into line with the workspace's alerts. Says whether more are to be read. */
  async #followList(): Promise<boolean> {
    const { client, lease } = this.#context;
    const listed =
      (this.#unsubscribe && this.#stream.peek().entities?.alerts) ?? new Map<string, never>();
    for (const [id, { version }] of this.#watches) {
      if ((listed.get(id)?.version ?? Infinity) > version) this.#drop(id);
    }
    const missing = [...listed.keys()].filter((id) => !this.#watches.has(id));
    if (missing.length === 0) return false;

    const ids = missing.slice(0, ALERTS_PER_CALL);
    const sources = computed(() => this.#stream.value.entities?.sources);
    const alerts = await client.request('read_watched_alerts', { lease, ids });
    for (const alert of this.#unsubscribe ? alerts : []) {
      const watch = new Watch(
        client,
        alert,
        () => sources.value?.values() ?? [],
        () => this.#loop.wake(),
      );
      this.#watches.set(alert.id, watch);
    }
    return missing.length > ids.length;
  }

  /** A watch whose record may not have been taken is read afresh. */
  async #record(checks: CheckRecord[]): Promise<void> {
    const { client, lease } = this.#context;
    let doubtful = checks.map(({ id }) => id);
    try {
      doubtful = await client.request('record_alerts', { lease, checks });
    } finally {
      for (const id of doubtful) this.#drop(id);
      if (doubtful.length > 0) this.#loop.wake();
      if (checks.some(({ messages }) => messages.length > 0)) this.#onMessages();
    }
  }

  async #rest(): Promise<void> {
    const { client, lease, workspace } = this.#context;
    const { seq, entities } = this.#stream.peek();
    const watches = [...this.#watches.values()];
    const readings = watches.flatMap(({ reading, dueAt }) => (reading && dueAt > 0 ? reading : []));
    if (readings.length !== entities?.alerts.size) return;
    const datasets = new Set(readings.flatMap((it) => it.datasets));
    const held = [...datasets].map((id) => liveDataset(client, id).state.peek().positions ?? {});
    const end = Math.min(
      ...watches.map(({ dueAt }) => dueAt),
      ...readings.map(({ until }) => until),
    );
    const rest = {
      positions: { ...earliestPositions(held), [workspace]: seq },
      ends_at: end === Infinity ? null : Math.floor(end),
    };
    if (dequal(rest, this.#lastRest)) return;
    await client.request('rest_alerts', { lease, ...rest });
    this.#lastRest = rest;
  }

  #drop(id: string): void {
    this.#watches.get(id)?.close();
    this.#watches.delete(id);
  }
}
