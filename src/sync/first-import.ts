import type { Dataset } from '../model/dataset.ts';
import type { FirstImport } from '../model/import.ts';
import type { RowId } from '../model/row.ts';
import { recordPages, type RecordPage } from './record-page.ts';
import { Sleeper, withRetries } from './retry.ts';
import type { Transport } from './transport.ts';

/** The change that a first import's commit makes. */
export const FIRST_CHANGE = 1;
/** A batch sends no message, so the reader asks. */
const ASK_EVERY_MS = 200;
/** An import whose tab was closed counts as running until its lease ends. */
const STALLED_AFTER_ASKS = 10;
const ASK_IF_STALLED_MS = 2000;
const ROWS_BETWEEN_ASKS = 100_000;
/** A snapshot takes about as long to load as this share of the records. */
const SNAPSHOT_SHARE = 1 / 4;

/** Reads a new dataset's rows while they are still being imported. */
export class FirstImportReader {
  readonly #transport: Transport;
  #import: FirstImport | undefined;

  constructor(transport: Transport, running: FirstImport) {
    this.#transport = transport;
    this.#import = running;
  }

  /** Once the pages have ended, the dataset that they make. Nothing if they are to be thrown away. */
  get dataset(): Dataset | undefined {
    return this.#import?.dataset;
  }

  /** How many there are so far. */
  get rows(): number {
    return this.dataset?.row_count ?? 0;
  }

  async *pages(signal: AbortSignal): AsyncGenerator<RecordPage> {
    for (let [lastId, idleAsks] = [0, 0]; this.#import;) {
      const known = this.#import;
      const upTo = Math.min(this.rows, lastId + ROWS_BETWEEN_ASKS);
      idleAsks = upTo > lastId ? 0 : idleAsks + 1;
      const restMs = idleAsks < STALLED_AFTER_ASKS ? ASK_EVERY_MS : ASK_IF_STALLED_MS;
      const rest = new Sleeper().sleep(restMs);
      if (upTo > lastId) {
        const wanted = { dataset: known.dataset.id, since: FIRST_CHANGE, staged: true };
        yield* recordPages(this.#transport, { ...wanted, spans: [[lastId + 1, upTo]] }, signal);
        lastId = upTo;
      }
      if (known.status === 'committed' && lastId === this.rows) return;

      await rest;
      this.#import = await withRetries(() => this.#ask(known, lastId), { signal });
      signal.throwIfAborted();
    }
  }

  /** Nothing if the import is no longer the first, or if there is by now a quicker way to its rows. */
  async #ask(known: FirstImport, lastId: RowId): Promise<FirstImport | undefined> {
    const asked = { dataset: known.dataset.id };
    const next = await this.#transport.call('read_first_import', asked);
    if (next?.id !== known.id) return undefined;
    const isFarBehind =
      next.status === 'committed' && lastId < next.dataset.row_count * (1 - SNAPSHOT_SHARE);
    return isFarBehind && (await this.#transport.call('read_snapshot', asked)) ? undefined : next;
  }
}
