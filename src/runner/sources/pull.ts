import { batchesOf, columnIdsByName } from '../../formats/batches.ts';
import { FormatError } from '../../formats/errors.ts';
import { readFeedFile, type FeedFile } from '../../formats/feed.ts';
import { takenOf } from '../../formats/taken.ts';
import { newId } from '../../model/id.ts';
import type { Pull } from '../../model/source.ts';
import { Refusal } from '../../sync/errors.ts';
import { withRetries } from '../../sync/retry.ts';
import { runImport } from '../../sync/run-import.ts';
import type { Transport } from '../../sync/transport.ts';
import type { Outside } from '../protocol.ts';
import { fetchLink } from './fetch-link.ts';
import { EMPTY_ANSWER, objectionTo } from './review.ts';

/** The status with which the database says that the source was changed or unlinked meanwhile. */
const SUPERSEDED = 410;

interface Ids {
  lease: string;
  source: string;
  version: number;
}

interface Ending {
  problem?: string;
  needs_review?: boolean;
}

/** Fetches a source and imports it, all or nothing. */
export async function pullSource(
  transport: Transport,
  outside: Outside,
  lease: string,
  source: string,
): Promise<void> {
  try {
    const pull = await withRetries(() => transport.call('begin_pull', { lease, source }));
    if (!pull) return;
    const ids = { lease, source, version: pull.version };
    const ending = await take(transport, outside, pull, ids).catch(asEnding);
    if (ending) await withRetries(() => transport.call('end_pull', { ...ids, ...ending }));
  } catch (error) {
    if (!(error instanceof Refusal && error.status === SUPERSEDED)) throw error;
  }
}

/** Answers nothing once the rows are in, since their commit ends the pull. */
async function take(
  transport: Transport,
  outside: Outside,
  pull: Pull,
  ids: Ids,
): Promise<Ending | undefined> {
  const { link, target, mode, read, span } = pull;
  if (pull.lacksSpan) return held('The column of dates that it keeps to was deleted or changed.');
  const fetched = await fetchLink(link, outside);
  if (fetched.problem !== undefined) return { problem: fetched.problem };
  const { name, bytes, fingerprint } = fetched;
  if (fingerprint === pull.taken?.fingerprint) return {};

  const options = {
    mode,
    read,
    span: span ?? undefined,
    allowNewColumns: false,
    blanked: pull.taken?.blanked,
  };
  const file = await readFeedFile([{ name, bytes }], target, options);
  const objection = objectionTo(file.table, pull);
  if (objection) return held(objection);
  file.assertSoundKey();
  await importFile(transport, file, pull, ids, fingerprint);
  return undefined;
}

function held(problem: string): Ending {
  return { problem, needs_review: true };
}

function asEnding(error: unknown): Ending {
  if (error instanceof Refusal && error.status !== SUPERSEDED) return held(error.message);
  if (!(error instanceof FormatError)) throw error;
  const { code, problem, column } = error.fault;
  if (code === 'empty') return held(EMPTY_ANSWER);
  if (code === 'new-column')
    return held(`The source’s columns have changed: it has a new one, "${column}".`);
  return held(problem);
}

async function importFile(
  transport: Transport,
  { table, newColumns, confinement }: FeedFile,
  { mode, taken: before }: Pull,
  { version, ...own }: Ids,
  fingerprint: string,
): Promise<void> {
  const named = { ...own, import: newId() };
  const ids = { ...named, version };
  const taken = { ...takenOf(table, fingerprint), blanked: before?.blanked };
  await runImport(
    {
      begin: () =>
        transport.call('begin_pull_import', {
          ...ids,
          new_columns: newColumns,
          span: confinement.span,
        }),
      writeBatch: (batch, rows) => transport.call('write_pull_batch', { ...ids, batch, rows }),
      finish: (batches) => transport.call('finish_pull_import', { ...ids, batches, taken }),
      cancel: () => transport.call('cancel_pull_import', named),
    },
    { batches: (columns) => batchesOf(table, columnIdsByName(table, columns), mode) },
  );
}
