import { wrap, type Remote } from 'comlink';
import type { Batch } from '../../../model/import.ts';
import type { ImportHost } from './import-host.ts';

/** One worker for one file, so that ending it stops the work and frees the memory at once. */
export class ImportWorker {
  readonly #worker = new Worker(new URL('./import.worker.ts', import.meta.url), { type: 'module' });
  readonly #host = wrap<ImportHost>(this.#worker);
  readonly #life = new AbortController();

  constructor() {
    this.#worker.addEventListener('error', () =>
      this.end(new Error('The reader stopped working. Reload the page and try again.')),
    );
  }

  /** Rejects if the worker ends first, where a plain call would wait for ever. */
  ask<Answer>(question: (host: Remote<ImportHost>) => Promise<Answer>): Promise<Answer> {
    const { signal } = this.#life;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const onEnd = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', onEnd);
      void question(this.#host)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', onEnd));
    });
  }

  async *batches(): AsyncGenerator<Batch> {
    for (;;) {
      const batch = await this.ask((host) => host.nextBatch());
      if (!batch) return;
      yield batch;
    }
  }

  end(reason?: Error): void {
    this.#life.abort(reason);
    this.#worker.terminate();
  }
}
