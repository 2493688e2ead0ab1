import { FIRST_DRAFT_ROW_ID, type RowId } from '../model/row.ts';
import type { Change, Position } from '../model/stream.ts';
import { deliverEdit, withRealIds, type Edit, type EditAnswer } from './edit.ts';
import { Refusal } from './errors.ts';
import { backoffMs, Sleeper } from './retry.ts';
import type { Transport } from './transport.ts';

/** Keeps unsent edits across a reload. Saving an edit again keeps its place in the order. */
export interface OutboxStorage {
  load(): Promise<Edit[]>;
  save(edit: Edit): void;
  remove(edit: Edit): void;
}

export interface OutboxOptions {
  transport: Transport;
  storage: OutboxStorage;
  onRefused: (refusal: Refusal, edit: Edit) => void;
  onWaiting: (count: number) => void;
}

/** A replica that shows one stream's unconfirmed edits. */
export interface EditWatcher {
  /** The last change that it shows. */
  seq(): number;
  onEdits: () => void;
}

interface Entry {
  edit: Edit;
  /** Its place in the stream once the database has answered; 0 if it has none. */
  seq?: number;
  /** Set once the stream has delivered it, which can happen before the answer. */
  isConfirmed?: boolean;
  settle?: (answer: EditAnswer | undefined) => void;
}

/**
 * Sends a person's edits in order, one at a time, until each is answered. An edit stays on show
 * as a preview until its stream delivers the real thing, so nothing flickers in between.
 */
export class Outbox {
  readonly #options: OutboxOptions;
  readonly #watchers = new Map<string, EditWatcher>();
  readonly #epochs = new Map<string, string>();
  readonly #realIds = new Map<RowId, RowId>();
  readonly #sleeper = new Sleeper();
  #entries: Entry[] = [];
  #isStopped = false;

  constructor(options: OutboxOptions) {
    this.#options = options;
    void this.#run();
  }

  /** Resolves with the answer, or with nothing if the edit was refused. */
  send(edit: Edit): Promise<EditAnswer | undefined> {
    return new Promise((settle) => {
      const entry = { edit: this.#withRealIds(edit), settle };
      this.#entries.push(entry);
      this.#options.storage.save(entry.edit);
      this.#changed(edit.stream);
      this.#sleeper.wake();
    });
  }

  unconfirmed(stream: string): Edit[] {
    return this.#entries
      .filter(({ edit, isConfirmed }) => edit.stream === stream && !isConfirmed)
      .map(({ edit }) => edit);
  }

  /** A replica calls this as it applies changes, and before it asks what is still unconfirmed. */
  confirm(stream: string, position: Position, changes: (Change & { added?: RowId[] })[]): void {
    for (const { mutation, added } of changes) {
      const entry = this.#entries.find(({ edit }) => edit.id === mutation);
      if (!entry) continue;
      entry.isConfirmed = true;
      this.#learnIds(entry.edit, added);
    }
    // Numbers from an earlier epoch mean nothing in this one.
    const isNewEpoch = position.epoch !== (this.#epochs.get(stream) ?? position.epoch);
    this.#epochs.set(stream, position.epoch);
    this.#forgetAnswered(stream, isNewEpoch ? Infinity : position.seq);
  }

  watch(stream: string, watcher: EditWatcher): () => void {
    this.#watchers.set(stream, watcher);
    return () => {
      this.#watchers.delete(stream);
      this.#epochs.delete(stream);
      this.#forgetAnswered(stream, Infinity);
    };
  }

  /** The id that a draft row was given, once it has one; any other id as it is. */
  realId(id: RowId): RowId {
    return this.#realIds.get(id) ?? id;
  }

  retryNow(): void {
    this.#sleeper.wake();
  }

  stop(): void {
    this.#isStopped = true;
    this.#sleeper.wake();
  }

  async #run(): Promise<void> {
    const kept = await this.#options.storage.load();
    const known = new Set(this.#entries.map(({ edit }) => edit.id));
    this.#entries.unshift(...kept.filter(({ id }) => !known.has(id)).map((edit) => ({ edit })));
    for (const stream of new Set(kept.map((edit) => edit.stream))) this.#changed(stream);

    let failures = 0;
    while (!this.#isStopped) {
      const entry = this.#entries.find(({ seq }) => seq === undefined);
      if (!entry) await this.#sleeper.sleep(60_000);
      else if (await this.#deliver(entry)) failures = 0;
      else await this.#sleeper.sleep(backoffMs(failures++));
    }
  }

  /** Returns whether the database answered, one way or the other. */
  async #deliver(entry: Entry): Promise<boolean> {
    const { transport, storage, onRefused } = this.#options;
    const { stream } = entry.edit;
    let answer: EditAnswer | undefined;
    try {
      answer = await deliverEdit(transport, entry.edit);
    } catch (error) {
      if (!(error instanceof Refusal)) return false;
      if (!entry.isConfirmed) onRefused(error, entry.edit);
    }

    entry.seq = answer?.seq ?? 0;
    this.#learnIds(entry.edit, answer?.ids);
    storage.remove(entry.edit);
    this.#forgetAnswered(stream, this.#watchers.get(stream)?.seq() ?? Infinity);
    this.#changed(stream);
    entry.settle?.(answer);
    return true;
  }

  #forgetAnswered(stream: string, upToSeq: number): void {
    this.#entries = this.#entries.filter(
      ({ edit, seq, isConfirmed }) =>
        edit.stream !== stream || seq === undefined || (seq > upToSeq && !isConfirmed),
    );
  }

  #learnIds(edit: Edit, ids: RowId[] = []): void {
    if (!('rows' in edit) || ids.length === 0) return;
    for (const [index, [draftId]] of edit.rows.add.entries()) {
      if (draftId >= FIRST_DRAFT_ROW_ID) this.#realIds.set(draftId, ids[index] ?? draftId);
    }
    for (const entry of this.#entries) {
      entry.edit = this.#withRealIds(entry.edit);
      if (entry.seq === undefined) this.#options.storage.save(entry.edit);
    }
  }

  #withRealIds(edit: Edit): Edit {
    if (!('rows' in edit)) return edit;
    return { ...edit, rows: withRealIds(edit.rows, (id) => this.realId(id)) };
  }

  #changed(stream: string): void {
    this.#watchers.get(stream)?.onEdits();
    const waiting = this.#entries.filter(({ seq }) => seq === undefined);
    this.#options.onWaiting(waiting.length);
  }
}
