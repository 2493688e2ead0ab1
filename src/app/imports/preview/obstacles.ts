import type { TableColumn } from '../../../formats/index.ts';
import { isStored } from '../../../model/column.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { formatCount } from '../../../model/format.ts';
import { LIMITS } from '../../../model/limits.ts';
import { keyOf, openRenames } from '../choices.ts';
import { obstacleToFirstPart, obstacleToReach } from '../part-choices.ts';
import type { ReviewState } from '../review/states.ts';

/** Columns with values that the dataset's types have no place for. */
export function clashingColumns(columns: TableColumn[]): TableColumn[] {
  return columns.filter(({ typedBy, misfits }) => typedBy === 'dataset' && misfits.count > 0);
}

function obstacleToUpdate(state: ReviewState, dataset: Dataset): string | undefined {
  const { choices, comparison, table } = state;
  const columns = table?.columns ?? [];
  const key = keyOf(choices, dataset);
  const absent = key.find(
    ({ id, name }) => id !== dataset.part_column && !columns.some((it) => it.name === name),
  );
  const computed = dataset.columns.find(
    (column) => !isStored(column) && columns.some((it) => it.name === column.name),
  );

  const outOfReach = comparison && obstacleToReach(choices, dataset, comparison.diff.reach);

  if (outOfReach) return outOfReach;
  if (computed) return `“${computed.name}” is a computed column. Leave the file's out.`;
  if (openRenames(choices, columns, dataset).length > 0) return 'Answer the question above first.';
  if (absent) return `The key needs a column for “${absent.name}”.`;
  if (key.length === 0 && (choices.mode === 'merge' || choices.mode === 'mirror')) {
    return 'Choose the columns that identify a row.';
  }
  if (clashingColumns(columns).length > 0 && !choices.blanksMisfits) {
    return 'Some values do not fit their columns.';
  }
  if (!comparison) return 'The file has not been compared with the dataset.';

  const { keyReport, diff } = comparison;
  if (keyReport.blanks.count + keyReport.duplicates.count + diff.repeatedKeys.count > 0) {
    return 'Each row needs a key of its own.';
  }
  const present = diff.changed.count + diff.unchanged;
  if (choices.mode === 'append' && present > 0) {
    return `The dataset already has ${formatCount(present, 'row')} with these keys. Merge instead.`;
  }
  if (diff.rowsAfter > LIMITS.rows) {
    return `A dataset holds at most ${formatCount(LIMITS.rows, 'row')}.`;
  }
  return undefined;
}

/** What must be settled before the file can go in, as a sentence. */
export function obstacleTo(state: ReviewState, dataset: Dataset | undefined): string | undefined {
  const { choices, table, fault } = state;
  if (!table || fault) return 'The file cannot be read this way.';
  if (table.questions.length > 0) return 'Answer the question above first.';
  if (table.columns.length === 0) return 'Keep at least one column.';
  if (dataset) return obstacleToUpdate(state, dataset);
  if (choices.datasetId) return 'That dataset has been deleted.';
  if (choices.name.trim() === '') return 'The dataset needs a name.';
  return obstacleToFirstPart(choices, table.columns);
}
