import { computed, type ReadonlySignal } from '@preact/signals-core';
import { dequal } from 'dequal';
import type { Reading } from '../../client/alerts/finding.ts';
import { readAlert } from '../../client/alerts/read-alert.ts';
import type { Client } from '../../client/client.ts';
import { liveDataset, type DatasetState } from '../../client/datasets/live-dataset.ts';
import type { WatchedAlert } from '../../model/alert.ts';
import type { Message } from '../../model/message.ts';
import type { RowId } from '../../model/row.ts';
import type { Source } from '../../model/source.ts';
import { compareRows, describeRow, type RowChanges } from './arrivals.ts';
import { check, followsRestore, LISTED, pruned, type AlertState, type Arrivals } from './check.ts';
import { linesOf, messageOf } from './messages.ts';

/** One alert's part of a call to `record_alerts`. */
export interface CheckRecord extends Pick<WatchedAlert, 'id' | 'revision' | 'status' | 'summary'> {
  state: AlertState;
  rows?: Omit<RowChanges, 'arrived'>;
  events: object[];
  messages: Message[];
}

/** One alert as the database last had it, with its question kept answered. */
export class Watch {
  /** When it next needs a look, if nothing changes. */
  dueAt = 0;
  #alert: WatchedAlert;
  readonly #client: Client;
  readonly #reading: ReadonlySignal<Reading | undefined>;
  readonly #restoredAt: ReadonlySignal<string | undefined>;
  readonly #unsubscribes: (() => void)[];
  #knownRows: Map<RowId, number>;

  constructor(
    client: Client,
    alert: WatchedAlert,
    sources: () => Iterable<Source>,
    onNews: () => void,
  ) {
    this.#client = client;
    this.#alert = alert;
    this.#knownRows = new Map(alert.rows);
    const latest = readAlert(client, alert.dataset_id, alert.rule, sources);
    const states = (): DatasetState[] =>
      latest.value?.datasets.map((id) => liveDataset(client, id).state.value) ?? [];
    // Rows that may lack a change must not be judged, least of all by a clock that has moved on.
    const isBehind = computed(() => states().some((it) => it.behindSince !== undefined));
    this.#reading = computed(() => (isBehind.value ? undefined : latest.value));
    this.#restoredAt = computed(() => lastRestoreOf(states()));
    this.#unsubscribes = [this.#reading, this.#restoredAt].map((source) =>
      source.subscribe(() => {
        this.dueAt = 0;
        onNews();
      }),
    );
  }

  get version(): number {
    return this.#alert.version;
  }

  get reading(): Reading | undefined {
    return this.#reading.peek();
  }

  /** What must be written, if anything. From here on it takes that as written. */
  async look(): Promise<CheckRecord | undefined> {
    const [alert, client, { reading }] = [this.#alert, this.#client, this];
    this.dueAt = Infinity;
    if (!reading) return undefined;
    const before = alert.state as AlertState | null;
    const restoredAt = this.#restoredAt.peek();
    const rows =
      reading.rows &&
      compareRows(this.#knownRows, reading.rows.prints, reading.rows.basis === before?.basis);
    const isNews = (id: RowId): boolean =>
      before ? !followsRestore(before, restoredAt) : id > alert.last_record_id;
    const arrivals = await this.#describe(rows?.arrived.filter(isNews) ?? [], reading);

    const { now, timeZone } = client.readClock();
    const outcome = check(alert, before, { reading, now, timeZone, restoredAt, arrivals });
    const { status, summary } = outcome;
    this.dueAt = Math.min(this.dueAt, outcome.dueAt);
    const isSame = dequal([outcome.state, status, summary], [before, alert.status, alert.summary]);
    if (isSame && !rows?.put.length && !rows?.remove.length) return undefined;

    const state = pruned(outcome.state, now);
    this.#alert = { ...alert, state, status, summary, revision: alert.revision + 1 };
    this.#knownRows = reading.rows?.prints ?? this.#knownRows;
    return {
      id: alert.id,
      revision: alert.revision,
      state,
      status,
      summary,
      rows: rows && { put: rows.put, remove: rows.remove },
      events: outcome.events.map((it) => ({
        type: it.type,
        silence: it.silence,
        lines: linesOf(alert, it),
      })),
      messages: outcome.news.map((it) => messageOf(client, alert, it, reading)),
    };
  }

  close(): void {
    for (const unsubscribe of this.#unsubscribes) unsubscribe();
  }

  async #describe(ids: RowId[], { rows }: Reading): Promise<Arrivals | undefined> {
    if (!rows || ids.length === 0) return undefined;
    const { timeZone } = this.#client.readClock();
    const found = await liveDataset(this.#client, this.#alert.dataset_id).readRows(
      ids.slice(0, LISTED),
    );
    const findings = found.flatMap((cells) =>
      cells ? describeRow(cells, rows.columns, timeZone) : [],
    );
    return { count: ids.length, findings };
  }
}

/** The time of the last write to any of these, if that was a restore. */
function lastRestoreOf(states: DatasetState[]): string | undefined {
  const [last] = states
    .flatMap(({ dataset }) => dataset ?? [])
    .sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at));
  return last?.restored_at === last?.updated_at ? last?.updated_at : undefined;
}
