import { setTimeout as sleep } from 'node:timers/promises';
import { BATCH_ROWS, batchesOf, columnIdsByName } from '../../formats/batches.ts';
import type { FeedScope } from '../../formats/feed-part.ts';
import { type FeedFile, type FeedOptions, readFeedFile } from '../../formats/feed.ts';
import type { NamedFile, ReadOptions } from '../../formats/index.ts';
import type { Column } from '../../model/column.ts';
import type { FeedTarget } from '../../model/feed.ts';
import type { Batch, ImportCounts, ImportMode } from '../../model/import.ts';
import { OperatorError } from '../../server/errors.ts';
import { Refusal } from '../../sync/errors.ts';
import { type ImportOptions, runImport } from '../../sync/run-import.ts';
import { withFlagHint } from '../reading-flags.ts';
import type { FeedClient } from './feed-client.ts';
import { say, showProgress, summaryOf } from '../terminal.ts';
import { headOf, HeadStart, planOf } from './head-start.ts';

const KEY_REFUSALS = [409, 422];
const PAUSE_MS = 2;

export interface Delivery extends FeedScope {
  client: FeedClient;
  source: string;
  mode?: ImportMode;
  /** The mode for a dataset with no key, when none is given. */
  unkeyedMode: ImportMode;
  allowNewColumns: boolean;
  allowEmpty: boolean;
  keyNames?: string[];
  read: ReadOptions;
}

/** Sends one file, all or nothing, and returns its summary. */
export async function sendFile(files: NamedFile[], delivery: Delivery): Promise<string> {
  const { client, source, keyNames } = delivery;
  const target = await client.describe();
  // An older server would ignore these, and remove every row that the file lacks.
  if ((delivery.part ?? delivery.span) && !Object.hasOwn(target, 'part_column')) {
    throw new OperatorError('This server is too old for --part and --span. Upgrade it first.');
  }
  const isKeyed = target.key_columns.length > 0 || keyNames !== undefined;
  const mode = delivery.mode ?? (isKeyed ? 'merge' : delivery.unkeyedMode);

  const options = { ...delivery, mode };
  // An empty dataset has no rows to change.
  const batchRows = target.is_empty ? BATCH_ROWS : undefined;
  const batchesIn = ({ table }: FeedFile, columns: Column[]): Generator<Batch, undefined> =>
    batchesOf(table, columnIdsByName(table, columns), mode, batchRows);

  const head = await readHead(files, target, options);
  const reading = readWhole(files, target, options);

  function send(file: FeedFile, batches: ImportOptions['batches']): Promise<ImportCounts> {
    const steps = client.importSteps({ mode, source, ...planOf(file) });
    return whileInterruptible((signal) =>
      runImport(steps, { batches, onProgress: showProgress, signal }),
    );
  }

  async function sendSoonest(): Promise<ImportCounts> {
    if (head) {
      const start = new HeadStart(head, reading, batchesIn);
      try {
        return await send(head, (columns) => start.batches(columns));
      } catch (error) {
        if (await start.wasRight()) throw error;
      }
    }
    const file = await reading;
    return send(file, (columns) => batchesIn(file, columns));
  }

  const counts = await sendSoonest().catch(async (error: unknown) => {
    // The database checks every key, but only the file can say on which lines the fault is.
    if (error instanceof Refusal && KEY_REFUSALS.includes(error.status))
      (await reading).assertSoundKey();
    throw error;
  });
  for (const notice of counts.notices ?? []) say(notice, process.stderr);
  return summaryOf(target.name, counts);
}

/** Nothing if it is no safe guess. What is wrong with it is for the whole file to say. */
async function readHead(
  files: NamedFile[],
  target: FeedTarget,
  options: FeedOptions,
): Promise<FeedFile | undefined> {
  const start = target.columns.length > 0 ? headOf(files, options.read) : undefined;
  const head = start && (await readFeedFile([start], target, options).catch(() => undefined));
  // A new column's type rests on all its values.
  return head?.newColumns.length === 0 ? head : undefined;
}

/** Pauses now and then, so that the head's requests move meanwhile. */
async function readWhole(
  files: NamedFile[],
  target: FeedTarget,
  options: FeedOptions & Pick<Delivery, 'allowEmpty'>,
): Promise<FeedFile> {
  const { mode, allowEmpty } = options;
  const file = await readFeedFile(files, target, options, () => sleep(PAUSE_MS));
  if (file.table.rowCount === 0 && (mode === 'mirror' || mode === 'replace') && !allowEmpty) {
    throw new OperatorError(
      `The file has no rows, so a ${mode} would empty "${file.confinement.part ?? target.name}". If that is meant, say so (--allow-empty).`,
    );
  }
  for (const { message, option } of file.table.notices)
    say(withFlagHint(message, option), process.stderr);
  for (const omission of file.omissions) say(omission, process.stderr);
  return file;
}

/** Ctrl+C cancels the import first, so that the next one need not wait for its lease to run out. */
async function whileInterruptible<Outcome>(
  work: (signal: AbortSignal) => Promise<Outcome>,
): Promise<Outcome> {
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  let outcome = 'Stopped; nothing was stored.';
  try {
    const result = await work(interruption.signal);
    outcome = 'Stopped, after the file was stored.';
    return result;
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    if (interruption.signal.aborted) {
      say(outcome, process.stderr);
      process.exit(130);
    }
  }
}
