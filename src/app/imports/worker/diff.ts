import type { Column, ColumnId } from '../../../model/column.ts';
import type { CellDifference, ImportMode, RowCounts } from '../../../model/import.ts';
import type { Cells, Row, RowId } from '../../../model/row.ts';
import { isStranger, ReachFinder, type Reach, type ReachPlan } from './reach.ts';
import type { SnapshotRows } from './snapshot-rows.ts';

const MAX_EXAMPLES = 3;

export interface Tally<Example> {
  count: number;
  examples: Example[];
}

/** What an import would do, by the same rules as the database. */
export interface Diff {
  added: Tally<Cells>;
  /** Counts rows; each example is a row's first changed cell. */
  changed: Tally<CellDifference>;
  removed: Tally<Cells>;
  unchanged: number;
  /** Of the changed rows, those that could not be told for the same. */
  strangers: number;
  /** The rows within its reach that the file lacks and that stay. */
  kept: number;
  /** Cells that someone typed and that would be overwritten or removed. */
  handEdits: Tally<CellDifference>;
  /** The dataset's own rows that repeat a key, which it therefore cannot take. */
  repeatedKeys: Tally<Cells>;
  /** The greatest id among the rows that were compared. */
  lastId: RowId;
  reach: Reach;
  /** The rows of the parts that it is for, or of a dataset that has none. */
  ownRows: number;
  rowsBefore: number;
  rowsAfter: number;
}

export interface DiffPlan extends ReachPlan {
  mode: ImportMode;
  /** Empty when rows are not matched. */
  key: ColumnId[];
  /** The stored columns that the dataset will have. */
  columns: ColumnId[];
  /** Those by which a row is recognised: the present ones, but for the key's. */
  describing?: Pick<Column, 'id' | 'type'>[];
}

export function countsOf({ added, changed, removed }: Diff): RowCounts {
  return { added: added.count, changed: changed.count, removed: removed.count };
}

/** Whether the file has the dataset's ids but not its rows. A few may all have been corrected. */
export function mayBeAnotherPart({ changed, unchanged, strangers }: Diff): boolean {
  const matched = changed.count + unchanged;
  return matched >= 5 && strangers > matched / 2;
}

function note<Example>(tally: Tally<Example>, example: Example): void {
  if (tally.count++ < MAX_EXAMPLES) tally.examples.push(example);
}

function identityOf(cells: Cells, key: ColumnId[]): string | undefined {
  const parts = key.map((id) => cells[id] ?? null);
  return parts.length === 0 || parts.includes(null) ? undefined : JSON.stringify(parts);
}

function positionsByKey(stored: SnapshotRows, key: ColumnId[], diff: Diff): Map<string, number> {
  const positions = new Map<string, number>();
  for (let position = 0; key.length > 0 && position < stored.count; position++) {
    const [, cells] = stored.at(position);
    const identity = identityOf(cells, key);
    if (identity === undefined) continue;
    if (positions.has(identity)) note(diff.repeatedKeys, cells);
    else positions.set(identity, position);
  }
  return positions;
}

function changesTo(row: Cells, patch: Cells, { mode, columns }: DiffPlan): CellDifference[] {
  const merged = mode === 'replace' ? patch : { ...row, ...patch };
  return columns
    .filter((column) => (merged[column] ?? null) !== (row[column] ?? null))
    .map((column) => ({ row, column, after: merged[column] ?? null }));
}

export function diffRows(
  incoming: Iterable<Cells>,
  stored: SnapshotRows,
  handEdits: ReadonlyMap<RowId, Cells>,
  plan: DiffPlan,
): Diff {
  const finder = new ReachFinder(plan);
  const diff: Diff = {
    added: { count: 0, examples: [] },
    changed: { count: 0, examples: [] },
    removed: { count: 0, examples: [] },
    handEdits: { count: 0, examples: [] },
    repeatedKeys: { count: 0, examples: [] },
    unchanged: 0,
    strangers: 0,
    kept: 0,
    reach: finder.reach,
    ownRows: 0,
    lastId: stored.lastId,
    rowsBefore: stored.count,
    rowsAfter: 0,
  };
  const positions = positionsByKey(stored, plan.key, diff);
  const matched = new Uint8Array(stored.count);

  function noteHandEdits([id, cells]: Row, losses: CellDifference[]): void {
    const typed = handEdits.get(id);
    for (const loss of typed ? losses : []) {
      // A cell stops being a hand edit once something else has overwritten it.
      if (typed?.[loss.column] === (cells[loss.column] ?? null)) note(diff.handEdits, loss);
    }
  }

  for (const patch of incoming) {
    finder.take(patch);
    const position = positions.get(identityOf(patch, plan.key) ?? '');
    if (position === undefined) {
      note(diff.added, patch);
      continue;
    }
    matched[position] = 1;
    const existing = stored.at(position);
    const changes = changesTo(existing[1], patch, plan);
    if (changes[0]) note(diff.changed, changes[0]);
    else diff.unchanged += 1;
    if (changes[1] && isStranger(existing[1], patch, plan.describing ?? [])) diff.strangers += 1;
    noteHandEdits(existing, changes);
  }

  const removes = plan.mode === 'mirror' || plan.mode === 'replace';
  const isConfined = (plan.partColumn ?? plan.spanColumn) !== undefined;
  for (const [position, isMatched] of matched.entries()) {
    const cells = isConfined && !isMatched ? stored.at(position)[1] : undefined;
    if (cells && !finder.isInParts(cells)) continue;
    diff.ownRows += 1;
    if (isMatched || (cells && !finder.isInSpan(cells))) continue;
    if (!removes) {
      diff.kept += 1;
      continue;
    }
    const [id, row] = stored.at(position);
    note(diff.removed, row);
    const losses = handEdits.has(id) ? plan.columns.map((column) => ({ row, column })) : [];
    noteHandEdits([id, row], losses);
  }
  return {
    ...diff,
    reach: finder.reach,
    rowsAfter: stored.count + diff.added.count - diff.removed.count,
  };
}
