import type { Column } from '../model/column.ts';
import type {
  Batch,
  BatchAnswer,
  BeginAnswer,
  FinishAnswer,
  ImportCounts,
} from '../model/import.ts';
import { Sleeper, withRetries } from './retry.ts';

const WAIT_FOR_LEASE_MS = 1000;
/**
 * On a line this quick, one batch is on the wire while another is in the database. On a slower one
 * they would share it, and both outlast the lease.
 */
const QUICK_BATCH_MS = 5000;
const LANDING_MS = 2000;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** One import's calls, whether made by a person or with a feed key. Each is safe to repeat. */
export interface ImportSteps {
  begin(): Promise<BeginAnswer>;
  writeBatch(batch: number, rows: string): Promise<BatchAnswer>;
  finish(batches: number): Promise<FinishAnswer>;
  cancel(): Promise<unknown>;
}

export interface ImportProgress {
  /** `waiting` is for another import into the same dataset. */
  phase: 'waiting' | 'writing' | 'finishing';
  progress: number;
}

export interface ImportOptions {
  /** Called once the import holds the dataset, when all its columns have ids. */
  batches?: (columns: Column[]) => AsyncIterable<Batch> | Iterable<Batch>;
  onProgress?: (progress: ImportProgress) => void;
  signal?: AbortSignal;
}

/** Runs an import to its commit. If it fails or is aborted before that, it leaves nothing behind. */
export async function runImport(steps: ImportSteps, options: ImportOptions): Promise<ImportCounts> {
  try {
    const columns = await begin(steps, options);
    return await finish(steps, await write(steps, columns, options), options);
  } catch (error) {
    // If this fails too, the lease runs out to the same effect.
    await steps.cancel().catch(() => {});
    throw error;
  }
}

async function begin(steps: ImportSteps, { onProgress, signal }: ImportOptions): Promise<Column[]> {
  for (;;) {
    const answer = await withRetries(() => steps.begin(), { signal });
    if (answer.status === 'running') return answer.columns;
    onProgress?.({ phase: answer.status === 'keying' ? 'writing' : 'waiting', progress: 0 });
    if (answer.status === 'waiting') await sleep(WAIT_FOR_LEASE_MS);
  }
}

async function write(
  steps: ImportSteps,
  columns: Column[],
  { batches, onProgress, signal }: ImportOptions,
): Promise<number> {
  let isQuick = false;
  let lastEarly: number | undefined;
  async function send(number: number, batch: Batch, before?: Promise<void>): Promise<void> {
    const attempt = (): Promise<BatchAnswer> =>
      withRetries(() => steps.writeBatch(number, batch.rows), { signal });
    const startedAt = Date.now();
    const { status } = await attempt();
    isQuick = Date.now() - startedAt < QUICK_BATCH_MS;
    if (status === 'early') lastEarly = number;
    await before;
    if (status === 'early') await attempt();
    onProgress?.({ phase: 'writing', progress: batch.progress });
  }

  const sent: Promise<void>[] = [];
  onProgress?.({ phase: 'writing', progress: 0 });
  try {
    for await (const batch of batches?.(columns) ?? []) {
      const previous = sent.at(-1);
      await sent.at(-2);
      if (!isQuick || lastEarly === sent.length - 1) await previous;
      const sending = send(sent.length, batch, previous);
      // A failure is raised where it is next awaited, not as an unhandled rejection before that.
      sending.catch(() => {});
      sent.push(sending);
    }
    for (const sending of sent) await sending;
    return sent.length;
  } finally {
    await letLand(sent);
  }
}

/** A batch that the cancelling overtook would be refused, and a feed's log would show that as a fault. */
async function letLand(sent: Promise<void>[]): Promise<void> {
  const patience = new Sleeper();
  void Promise.allSettled(sent).then(() => patience.wake());
  await patience.sleep(LANDING_MS);
}

async function finish(
  steps: ImportSteps,
  batches: number,
  { onProgress, signal }: ImportOptions,
): Promise<ImportCounts> {
  for (let progress = 0; ;) {
    onProgress?.({ phase: 'finishing', progress });
    signal?.throwIfAborted();
    const answer = await withRetries(async () => {
      // A try that got no answer may have been the commit. Cancelling does nothing to that.
      if (signal?.aborted) await steps.cancel();
      return steps.finish(batches);
    }).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw error;
    });
    if (answer.status === 'committed') {
      const { status: _status, ...counts } = answer;
      return counts;
    }
    progress = answer.progress;
  }
}
