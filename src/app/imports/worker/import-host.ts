import { WORTH_CACHING_ROWS, type CacheKey } from '../../../client/datasets/cache.ts';
import type { EngineSnapshot } from '../../../engine/dataset-engine.ts';
import { batchesOf, cellsOf, inBatches } from '../../../formats/batches.ts';
import {
  checkFileSize,
  checkKey,
  compareReadings,
  FormatError,
  guessRenames,
  misfitsCsv,
  planRetyping,
  readTable,
  suggestKey,
  suggestSharedKey,
  summaryOf,
  type CellContext,
  type Effect,
  type KeyReport,
  type KeySuggestion,
  type Misfit,
  type NamedFile,
  type OnProgress,
  type ReadOptions,
  type FormatFault,
  type Rename,
  type Retyping,
  type SavedRow,
  type Table,
  type TableSummary,
} from '../../../formats/index.ts';
import type { Column, ColumnId, ColumnType } from '../../../model/column.ts';
import type { DatasetChange } from '../../../model/dataset.ts';
import type { Batch, ImportMode } from '../../../model/import.ts';
import type { Cell, Cells, Row, RowId } from '../../../model/row.ts';
import type { ChangePage } from '../../../model/stream.ts';
import { outlineBoard, type Outline } from '../../../widgets/starter/outline.ts';
import type { Wishes } from '../../../widgets/starter/plan.ts';
import { samplePages } from '../../../widgets/starter/sample.ts';
import { previewId } from '../board/wishes.ts';
import { diffRows, type Diff, type DiffPlan } from './diff.ts';
import { FirstCopy } from './first-copy.ts';
import { SnapshotRows, type PartRows } from './snapshot-rows.ts';

const PREVIEW_ROWS = 30;
/** How many of a file's rows are typed at once while it is compared. */
const RANGE_ROWS = 1000;

export interface TablePreview extends TableSummary {
  firstRows: { line: number; cells: Cell[] }[];
  /** How this reading differs from the one before. */
  effect?: Effect;
}

export type ReadOutcome =
  { table: TablePreview; fault?: undefined } | { table?: undefined; fault: FormatFault };

export type RetypingReport = Omit<Retyping, 'convert'>;

async function loaded(file: File): Promise<NamedFile> {
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** What an import's worker does: everything whose cost grows with the file or the dataset. */
export class ImportHost {
  #table: Table | undefined;
  #fileCount = 0;
  #rows: SnapshotRows | undefined;
  #handEdits = new Map<RowId, Cells>();
  #batches: Iterator<Batch, undefined> | undefined;
  #firstCopy: FirstCopy | undefined;

  /** Several files are stacked. Between calls they may differ only in how many are given. */
  async read(files: File[], options: ReadOptions, onProgress?: OnProgress): Promise<ReadOutcome> {
    const before = files.length === this.#fileCount ? this.#table : undefined;
    // Not to wait for the page to have heard.
    const report = (fraction: number): void => void onProgress?.(fraction);
    try {
      checkFileSize(files.reduce((sum, { size }) => sum + size, 0));
      this.#table = before
        ? await before.reread(options, report)
        : await readTable(await Promise.all(files.map(loaded)), options, report);
      this.#fileCount = files.length;
    } catch (error) {
      if (error instanceof FormatError) return { fault: error.fault };
      throw error;
    }
    const table = this.#table;
    const firstRows = table
      .rows(0, PREVIEW_ROWS)
      .map((cells, index) => ({ line: table.line(index), cells }));
    const effect = before && compareReadings(before, table);
    return { table: { ...summaryOf(table), firstRows, effect } };
  }

  suggestSharedKey(datasetColumns: Column[], part?: PartRows): KeySuggestion {
    const file = this.#read();
    const shared = datasetColumns.filter(({ name }) => file.columns.some((it) => it.name === name));
    return suggestSharedKey(file, this.#stored().inColumns(shared, part));
  }

  guessRenames(datasetColumns: Column[], key: string[], part?: PartRows): Rename[] {
    return guessRenames(this.#read(), this.#stored().inColumns(datasetColumns, part), key);
  }

  savedRows(start: number, end: number, sheet?: string): SavedRow[] {
    return this.#read().savedRows(start, end, sheet);
  }

  misfits(limit: number): Misfit[] {
    return this.#read().misfits(limit);
  }

  misfitsCsv(): string {
    return misfitsCsv(this.#read().misfits());
  }

  checkKey(names: string[]): KeyReport {
    return checkKey(this.#read(), names);
  }

  /** The rows to choose a starter board by. `ids` has one for each of its columns. */
  sample(ids: ColumnId[]): Row[] {
    const table = this.#read();
    return samplePages(table.rowCount, ids.length)
      .flatMap(({ offset, limit }) => cellsOf(table, ids, false, offset, offset + limit))
      .map((cells, index) => [index + 1, cells]);
  }

  outlineBoard(name: string, wishes: Wishes): Outline {
    const file = this.#read().columns;
    const columns = file.map((column) => ({ ...column, id: previewId(column) }));
    return outlineBoard({ name, columns, sample: this.sample(file.map(previewId)) }, wishes);
  }

  diff(ids: ColumnId[], plan: DiffPlan): Diff {
    return diffRows(this.#patches(ids), this.#stored(), this.#handEdits, plan);
  }

  startFileBatches(ids: ColumnId[], mode: ImportMode): void {
    this.#batches = batchesOf(this.#read(), ids, mode);
  }

  /** For a new dataset with these columns. A large one's rows are kept for `cacheFirstCopy`. */
  startFirstBatches(ids: ColumnId[], columns: Column[]): void {
    const table = this.#read();
    const isLarge = table.rowCount >= WORTH_CACHING_ROWS;
    this.#firstCopy = isLarge ? new FirstCopy(columns, table.rowCount) : undefined;
    this.#batches = inBatches(table.rowCount, (start, end) => {
      const rows = cellsOf(table, ids, false, start, end);
      this.#firstCopy?.add(rows);
      return rows;
    });
  }

  async cacheFirstCopy(key: CacheKey, firstChanges: ChangePage<DatasetChange>): Promise<void> {
    await this.#firstCopy?.cache(key, firstChanges);
  }

  nextBatch(): Batch | undefined {
    return this.#batches?.next().value;
  }

  /** Replaces the dataset's rows that were given before. */
  setStoredRows(snapshot: EngineSnapshot, handEdits = new Map<RowId, Cells>()): void {
    this.#rows = new SnapshotRows(snapshot);
    this.#handEdits = handEdits;
  }

  suggestStoredKey(columns: Column[]): string[] {
    return suggestKey(this.#stored().inColumns(columns));
  }

  checkStoredKey(key: Column[]): KeyReport {
    const names = key.map(({ name }) => name);
    return checkKey(this.#stored().inColumns(key), names);
  }

  /** Says what the new type does to the stored rows, and makes them the batches to come. */
  planRetyping(column: Column, type: ColumnType, context: CellContext): RetypingReport {
    const ids: RowId[] = [];
    const cells: (Cell | undefined)[] = [];
    for (const [id, row] of this.#stored()) {
      ids.push(id);
      cells.push(row[column.id]);
    }
    const { convert, ...report } = planRetyping(cells, column, type, context);
    this.#batches = inBatches(ids.length, (start, end) =>
      ids
        .slice(start, end)
        .map((id, index) => ({ id, [column.id]: convert(cells[start + index]) })),
    );
    return report;
  }

  #read(): Table {
    if (!this.#table) throw new Error('The file has not been read yet.');
    return this.#table;
  }

  #stored(): SnapshotRows {
    if (!this.#rows) throw new Error('The dataset has not been loaded yet.');
    return this.#rows;
  }

  *#patches(ids: ColumnId[]): Generator<Cells> {
    const table = this.#read();
    for (let start = 0; start < table.rowCount; start += RANGE_ROWS) {
      yield* cellsOf(table, ids, true, start, start + RANGE_ROWS);
    }
  }
}
