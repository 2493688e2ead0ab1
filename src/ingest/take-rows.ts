import { batchesOf, cellsOf, columnIdsByName } from '../formats/batches.ts';
import { FormatError } from '../formats/errors.ts';
import { confinementOf, partColumnToAdd } from '../formats/feed-part.ts';
import { readFeedFile, type FeedFile } from '../formats/feed.ts';
import type { Notice } from '../formats/types.ts';
import type { FeedImportPlan, FeedMode, FeedTarget } from '../model/feed.ts';
import { formatCount } from '../model/format.ts';
import { newId } from '../model/id.ts';
import type { ImportCounts, ImportMode } from '../model/import.ts';
import { LIMITS } from '../model/limits.ts';
import { runImport } from '../sync/run-import.ts';
import type { DirectWrite, FeedDatabase } from './feed-database.ts';
import { FeedError, tooLarge } from './feed-error.ts';
import { withoutForm } from './form.ts';
import { bodyOf, parametersOf, type Parameters } from './request.ts';

const WAIT_FOR_IMPORT_MS = 30_000;
/** A statement that writes more would hold up everyone else on a database with one connection. */
const ROWS_AT_ONCE = 5000;
const BATCH_ROWS = 2500;
/** The notices that say that something was left out, or may not be as the sender meant. */
const LOSSES = new Set<Notice['code']>([
  'totals-row',
  'footnotes',
  'title-lines',
  'subheader',
  'other-table',
  'chosen-rows',
  'reshaped',
  'uncalculated',
  'mixed-units',
  'guess',
  'encoding',
]);

class DatasetBusy extends FeedError {
  constructor() {
    super(503, 'Another import into this dataset is still running. Send the request again.');
  }
}

/** One request's rows, all or nothing. */
export async function takeRows(request: Request, database: FeedDatabase): Promise<ImportCounts> {
  const body = await bodyOf(request);
  const target = await database.describe();
  if (target.answer) return target.answer;

  const parameters = parametersOf(request);
  const isKeyed = target.key_columns.length > 0 || parameters.keyNames !== undefined;
  const mode = parameters.mode ?? (isKeyed ? 'merge' : 'append');
  const file = await readRows(await withoutForm(body, request), target, mode, parameters);
  const { span, ...part } = file?.confinement ?? confinementOf(parameters, target);
  const plan = { ...part, key_columns: file?.keyNames ?? parameters.keyNames };
  // Giving a dataset its parts gives every row a new key, which takes steps too.
  const divides = mode !== 'delete' && parameters.part && target.part_column === null;

  const asImport = (importMode: ImportMode, patienceMs: number): Promise<ImportCounts> =>
    importRows(database, file, patienceMs, {
      ...plan,
      mode: importMode,
      span,
      source: 'A request',
      new_columns: file?.newColumns ?? partColumnToAdd(part, target, parameters),
    });

  async function store(): Promise<ImportCounts> {
    if (mode === 'mirror' || mode === 'replace' || divides)
      return asImport(mode, WAIT_FOR_IMPORT_MS);
    const atOnce = (): Promise<ImportCounts> =>
      database.write({ ...plan, mode, ...directRows(file, target) });
    const isLarge = (file?.table.rowCount ?? 0) > ROWS_AT_ONCE;
    // Only a write at once removes the rows beyond a limit in the same change.
    if (!isLarge || mode === 'delete' || target.has_row_limit) return atOnce();
    // It also need not wait for another import, and says which row it refuses.
    return asImport(mode, 0).catch((error: unknown) => {
      const hasStoredNothing =
        error instanceof FeedError && (error.status < 500 || error instanceof DatasetBusy);
      if (hasStoredNothing) return atOnce();
      throw error;
    });
  }

  const counts = await store();
  const losses = file?.table.notices.filter(({ code }) => LOSSES.has(code)) ?? [];
  const notices = [
    ...losses.map(({ message }) => message),
    ...(file?.omissions ?? []),
    ...(counts.notices ?? []),
  ];
  return notices.length > 0 ? { ...counts, notices } : counts;
}

/** Nothing if the body is sound but has no rows. */
async function readRows(
  body: Uint8Array,
  target: FeedTarget,
  mode: FeedMode,
  parameters: Parameters,
): Promise<FeedFile | undefined> {
  const file = await readFeedFile(body, target, { ...parameters, mode }).catch((error: unknown) => {
    const isEmpty = error instanceof FormatError && error.fault.code === 'empty';
    if (!isEmpty) throw error;
  });
  file?.assertSoundKey();
  const rowCount = file?.table.rowCount ?? 0;
  if (rowCount > LIMITS.feedRequestRows) {
    throw tooLarge(
      `The request has more than the limit of ${formatCount(LIMITS.feedRequestRows, 'row')}.`,
    );
  }
  if (file && rowCount > 0) return file;

  if (parameters.allowEmpty) return undefined;
  if (mode === 'mirror' || mode === 'replace') {
    throw new FeedError(
      400,
      `The request has no rows, so a ${mode} would empty ${parameters.part?.value ?? target.part ?? 'the dataset'}. If that is meant, say so (?allow_empty=true).`,
    );
  }
  if (body.length === 0) throw new FeedError(400, 'The body is empty. Send JSON, NDJSON or CSV.');
  return undefined;
}

function directRows(file: FeedFile | undefined, target: FeedTarget): Omit<DirectWrite, 'mode'> {
  if (!file) return { rows: '[]' };
  const newColumns = file.newColumns.map((column, index) => ({ ...column, id: `new${index}` }));
  const ids = columnIdsByName(file.table, [...target.columns, ...newColumns]);
  return { rows: JSON.stringify(cellsOf(file.table, ids, true)), new_columns: newColumns };
}

/** Removing the rows that a request lacks takes steps, however small the request. */
async function importRows(
  database: FeedDatabase,
  file: FeedFile | undefined,
  patienceMs: number,
  plan: FeedImportPlan & { mode: ImportMode },
): Promise<ImportCounts> {
  const id = newId();
  const giveUpAt = Date.now() + patienceMs;
  return runImport(
    { ...database.steps(id), begin: () => database.begin(id, plan) },
    {
      batches: (columns) =>
        file
          ? batchesOf(file.table, columnIdsByName(file.table, columns), plan.mode, BATCH_ROWS)
          : [],
      onProgress({ phase }) {
        if (phase === 'waiting' && Date.now() >= giveUpAt) throw new DatasetBusy();
      },
    },
  );
}
