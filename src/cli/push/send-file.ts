import { BATCH_ROWS, batchesOf, columnIdsByName } from '../../formats/batches.ts';
import type { FeedScope } from '../../formats/feed-part.ts';
import { readFeedFile } from '../../formats/feed.ts';
import type { NamedFile, ReadOptions } from '../../formats/index.ts';
import type { ImportMode } from '../../model/import.ts';
import { OperatorError } from '../../server/errors.ts';
import { Refusal } from '../../sync/errors.ts';
import { runImport } from '../../sync/run-import.ts';
import { withFlagHint } from '../reading-flags.ts';
import type { FeedClient } from './feed-client.ts';
import { say, showProgress, summaryOf } from '../terminal.ts';

const KEY_REFUSALS = [409, 422];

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
export async function sendFile(
  bytes: Uint8Array | NamedFile[],
  delivery: Delivery,
): Promise<string> {
  const { client, source, keyNames } = delivery;
  const target = await client.describe();
  // An older server would ignore these, and remove every row that the file lacks.
  if ((delivery.part ?? delivery.span) && !Object.hasOwn(target, 'part_column')) {
    throw new OperatorError('This server is too old for --part and --span. Upgrade it first.');
  }
  const isKeyed = target.key_columns.length > 0 || keyNames !== undefined;
  const mode = delivery.mode ?? (isKeyed ? 'merge' : delivery.unkeyedMode);

  const file = await readFeedFile(bytes, target, { ...delivery, mode });
  const { table, newColumns } = file;
  if (table.rowCount === 0 && (mode === 'mirror' || mode === 'replace') && !delivery.allowEmpty) {
    throw new OperatorError(
      `The file has no rows, so a ${mode} would empty "${file.confinement.part ?? target.name}". If that is meant, say so (--allow-empty).`,
    );
  }
  for (const { message, option } of table.notices)
    say(withFlagHint(message, option), process.stderr);
  for (const omission of file.omissions) say(omission, process.stderr);

  const steps = client.importSteps({
    mode,
    source,
    new_columns: newColumns,
    key_columns: file.keyNames,
    ...file.confinement,
  });
  // An empty dataset has no rows to change.
  const batchRows = target.is_empty ? BATCH_ROWS : undefined;
  const counts = await whileInterruptible((signal) =>
    runImport(steps, {
      batches: (columns) => batchesOf(table, columnIdsByName(table, columns), mode, batchRows),
      onProgress: showProgress,
      signal,
    }),
  ).catch((error: unknown) => {
    // The database checks every key, but only the file can say on which lines the fault is.
    if (error instanceof Refusal && KEY_REFUSALS.includes(error.status)) file.assertSoundKey();
    throw error;
  });
  for (const notice of counts.notices ?? []) say(notice, process.stderr);
  return summaryOf(target.name, counts);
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
