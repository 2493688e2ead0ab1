import { newId } from '../model/id.ts';
import { FIRST_DRAFT_ROW_ID, type RowId } from '../model/row.ts';
import type { Change, Position } from '../model/stream.ts';
import { deliverEdit } from './deliver-edit.ts';
import { joinOutcomes, splitEdit, wholeIdOf } from './edit-parts.ts';
import { withRealIds, type Edit, type EditAnswer, type Outcome, type Unsaved } from './edit.ts';
import { OtherTabs, type OtherTabsOptions, type OutboxNews } from './other-tabs.ts';
import { backoffMs, Sleeper } from './retry.ts';
import { blocks, Stall, type Blockage } from './stall.ts';
import type { Transport } from './transport.ts';

const IDLE_MS = 60_000;
/** How often a tab that waits for another's edit checks that the other is still there. */
const ASK_AGAIN_MS = 2000;

/** Keeps unsent edits across a reload. Saving an edit again keeps its place in the order. */
export interface OutboxStorage {
  load(): Promise<Edit[]>;
  save(edit: Edit): void;
  remove(edit: Edit): void;
  /** Reaches the other tabs that share this storage. */
  join?: OtherTabsOptions['join'];
}

export interface OutboxOptions {
  transport: Transport;
  storage: OutboxStorage;
  now: () => number;
  /** Called in the tab that made the edit or, if that is closed, in the one that sent it. */
  onRefused: (unsaved: Unsaved, isPartial: boolean) => void;
  onWaiting: (count: number, isStuck: boolean) => void;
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
  /** Set once it has failed here. */
  stall?: Stall;
  /** Set once it is stuck, here or in another tab. */
  blockage?: Blockage;
  settle?: (outcome: Outcome) => void;
}

/**
 * Sends a person's edits in order, one at a time, until each is answered. Each of their tabs holds
 * all of them, and waits its turn to send its own. An edit stays on show as a preview until its
 * stream delivers the real thing, so nothing flickers in between.
 */
export class Outbox {
  readonly #options: OutboxOptions;
  readonly #tab = newId();
  readonly #otherTabs: OtherTabs;
  readonly #watchers = new Map<string, EditWatcher>();
  readonly #epochs = new Map<string, string>();
  readonly #realIds = new Map<RowId, RowId>();
  readonly #sleeper = new Sleeper();
  #entries: Entry[] = [];
  #isStopped = false;

  constructor(options: OutboxOptions) {
    this.#options = options;
    this.#otherTabs = new OtherTabs({
      tab: this.#tab,
      join: options.storage.join,
      onNews: (news) => this.#hear(news),
      onAsked: (id) => this.#hurry(id),
    });
    void this.#run();
  }

  /** Resolves with the answer, or with nothing if none of the edit was saved. */
  async send(edit: Edit): Promise<EditAnswer | undefined> {
    const edits = splitEdit(this.#withRealIds({ ...edit, tab: this.#tab }));
    const outcomes = edits.map(
      (part) => new Promise<Outcome>((settle) => this.#entries.push({ edit: part, settle })),
    );
    for (const part of edits) this.#options.storage.save(part);
    this.#otherTabs.tell({ kind: 'made', edits });
    this.#changed(edit.stream);
    this.#sleeper.wake();
    return joinOutcomes(edits, await Promise.all(outcomes)).answer;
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

  isFromThisTab({ tab }: Edit): boolean {
    return tab === this.#tab;
  }

  retryNow(): void {
    this.#sleeper.wake();
  }

  stop(): void {
    this.#isStopped = true;
    this.#otherTabs.leave();
    this.#sleeper.wake();
  }

  async #run(): Promise<void> {
    const kept = await this.#options.storage.load();
    this.#entries.unshift(...this.#newEntries(kept));
    for (const stream of new Set(kept.map((edit) => edit.stream))) this.#changed(stream);

    let failures = 0;
    for (let turn = 0; !this.#isStopped; turn++) {
      const { next, stuck } = this.#due();
      const entry = next ?? stuck[turn % stuck.length];
      if (!entry) await this.#sleeper.sleep(IDLE_MS);
      else if (!this.#otherTabs.isOursToSend(entry.edit)) await this.#waitFor(entry);
      else if (await this.#deliver(entry)) failures = 0;
      else await this.#sleeper.sleep(backoffMs(failures++));
    }
  }

  /** The first edit that nothing holds up, and the stuck ones that it may overtake. */
  #due(): { next?: Entry; stuck: Entry[] } {
    const stuck: Entry[] = [];
    for (const entry of this.#waiting()) {
      if (stuck.some(({ edit, blockage }) => blocks(edit, blockage, entry.edit))) continue;
      if (!entry.blockage) return { next: entry, stuck };
      stuck.push(entry);
    }
    return { stuck };
  }

  async #waitFor(entry: Entry): Promise<void> {
    const isInHand = await this.#otherTabs.askAbout(entry.edit);
    if (isInHand && entry.seq === undefined) await this.#sleeper.sleep(ASK_AGAIN_MS);
  }

  /** Returns whether this tab is at work on the edit. In the background its pauses run long. */
  #hurry(id: string): boolean {
    const { next, stuck } = this.#due();
    const entry = [next, ...stuck].find((it) => it?.edit.id === id);
    if (!entry || !this.#otherTabs.isOursToSend(entry.edit)) return false;
    this.#sleeper.wake();
    return true;
  }

  /** Returns whether the edit is done with, one way or the other. */
  async #deliver(entry: Entry): Promise<boolean> {
    const { transport, now } = this.#options;
    const { edit } = entry;
    const { outcome, blockage } = await deliverEdit(transport, edit).then(
      (delivered) => ({ outcome: delivered, blockage: undefined }),
      (error: unknown) => (entry.stall ??= new Stall(transport, now)).judge(edit, error),
    );
    // Another tab may have got there first.
    if (entry.seq !== undefined) return true;

    if (outcome) {
      this.#otherTabs.tell({ kind: 'settled', id: edit.id, outcome });
      this.#handBack(entry, outcome);
      this.#settle(entry, outcome);
    } else if (blockage) {
      this.#otherTabs.tell({ kind: 'stuck', id: edit.id, blockage });
      this.#markStuck(entry, blockage);
    }
    return outcome !== undefined;
  }

  #hear(news: OutboxNews): void {
    if (news.kind === 'made') {
      this.#entries.push(...this.#newEntries(news.edits));
      this.#changed(news.edits[0]!.stream);
      return this.#sleeper.wake();
    }
    const entry = this.#waiting().find(({ edit }) => edit.id === news.id);
    if (!entry) return;
    if (news.kind === 'stuck') return this.#markStuck(entry, news.blockage);
    if (this.isFromThisTab(entry.edit)) this.#handBack(entry, news.outcome);
    this.#settle(entry, news.outcome);
    this.#sleeper.wake();
  }

  #markStuck(entry: Entry, blockage: Blockage): void {
    entry.blockage = blockage;
    this.#announceWaiting();
  }

  #handBack({ isConfirmed }: Entry, { answer, unsaved }: Outcome): void {
    // Only a repeat was refused if the stream has delivered the edit.
    if (unsaved && (answer || !isConfirmed)) this.#options.onRefused(unsaved, answer !== undefined);
  }

  #settle(entry: Entry, outcome: Outcome): void {
    const { stream } = entry.edit;
    entry.seq = outcome.answer?.seq ?? 0;
    this.#learnIds(entry.edit, outcome.answer?.ids);
    this.#options.storage.remove(entry.edit);
    this.#forgetAnswered(stream, this.#watchers.get(stream)?.seq() ?? Infinity);
    this.#changed(stream);
    entry.settle?.(outcome);
  }

  #waiting(): Entry[] {
    return this.#entries.filter(({ seq }) => seq === undefined);
  }

  #newEntries(edits: Edit[]): Entry[] {
    const known = new Set(this.#entries.map(({ edit }) => edit.id));
    return edits.filter(({ id }) => !known.has(id)).map((it) => ({ edit: this.#withRealIds(it) }));
  }

  #forgetAnswered(stream: string, upToSeq: number): void {
    this.#entries = this.#entries.filter(
      ({ edit, seq, isConfirmed }) =>
        edit.stream !== stream || seq === undefined || (seq > upToSeq && !isConfirmed),
    );
  }

  #learnIds(edit: Edit, ids: RowId[] = []): void {
    // A stream does not say which rows were left out; the answer will.
    if (!('rows' in edit) || ids.length === 0 || ids.length !== edit.rows.add.length) return;
    for (const [index, [draftId]] of edit.rows.add.entries()) {
      if (draftId >= FIRST_DRAFT_ROW_ID) this.#realIds.set(draftId, ids[index] ?? draftId);
    }
    for (const entry of this.#entries) {
      const renumbered = this.#withRealIds(entry.edit);
      if (renumbered === entry.edit) continue;
      entry.edit = renumbered;
      if (entry.seq === undefined) this.#options.storage.save(renumbered);
    }
  }

  #withRealIds(edit: Edit): Edit {
    return withRealIds(edit, (id) => this.realId(id));
  }

  #changed(stream: string): void {
    this.#watchers.get(stream)?.onEdits();
    this.#announceWaiting();
  }

  #announceWaiting(): void {
    const waiting = this.#waiting();
    const count = new Set(waiting.map(({ edit }) => wholeIdOf(edit.id))).size;
    this.#options.onWaiting(
      count,
      waiting.some(({ blockage }) => blockage),
    );
  }
}
