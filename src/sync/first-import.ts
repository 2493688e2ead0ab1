import type { Dataset } from '../model/dataset.ts';
import type { FirstImport } from '../model/import.ts';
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

  async *pages(signal: AbortSignal): AsyncGenerator<RecordPage> {
    for (let [lastId, idleAsks] = [0, 0]; this.#import;) {
      const { id, status } = this.#import;
      const { id: dataset, row_count: written } = this.#import.dataset;
      idleAsks = written > lastId ? 0 : idleAsks + 1;
      const rest = new Sleeper().sleep(
        idleAsks < STALLED_AFTER_ASKS ? ASK_EVERY_MS : ASK_IF_STALLED_MS,
      );
      if (written > lastId) {
        const wanted = { dataset, since: FIRST_CHANGE, staged: true };
        yield* recordPages(this.#transport, { ...wanted, spans: [[lastId + 1, written]] }, signal);
        lastId = written;
      }
      if (status === 'committed') return;

      await rest;
      const ask = (): Promise<FirstImport | null> =>
        this.#transport.call('read_first_import', { dataset });
      const next = await withRetries(ask, { signal });
      signal.throwIfAborted();
      this.#import = next?.id === id ? next : undefined;
    }
  }
}
