import type { TableColumn } from '../../formats/index.ts';
import { nameKey } from '../../formats/names.ts';
import { isTemporal, type Column } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatCount } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import {
  canHoldParts,
  isSamePart,
  partColumnOf,
  partNames,
  type Confinement,
} from '../../model/part.ts';
import { keyOf, storedColumns, type Choices } from './choices.ts';
import type { TablePreview } from './worker/import-host.ts';
import type { Reach, ReachPlan } from './worker/reach.ts';

/** The chosen part as the dataset spells it. */
export function chosenPart({ part }: Pick<Choices, 'part'>, dataset?: Dataset): string | undefined {
  const name = part?.trim();
  if (!name || (dataset && !dataset.part_column)) return undefined;
  const known = partNames(dataset?.parts);
  return known.includes(name) ? name : (known.find((it) => isSamePart(it, name)) ?? name);
}

/** The part of a file's first rows, if they have one and the same. */
export function partInRows(
  { columns, firstRows }: TablePreview,
  dataset: Dataset,
): string | undefined {
  const position = columns.findIndex(({ name }) => name === partColumnOf(dataset)?.name);
  const [first, ...others] = new Set(firstRows.flatMap(({ cells }) => cells[position] ?? []));
  return first === undefined || others.length > 0
    ? undefined
    : chosenPart({ part: String(first) }, dataset);
}

/** The dataset's date columns that the file has too. */
export function spanColumns(dataset: Dataset, file: TableColumn[]): Column[] {
  return storedColumns(dataset).filter(
    ({ name, type }) => isTemporal(type) && file.some((it) => it.name === name),
  );
}

/** A file that lacks the column is held back by `obstacleToReach`, and never reaches further. */
export function spanOf({ mode, span }: Choices, dataset: Dataset): Column | undefined {
  const removes = mode === 'mirror' || mode === 'replace';
  return storedColumns(dataset).find(({ id, type }) => removes && id === span && isTemporal(type));
}

export function reachPlanOf(choices: Choices, dataset: Dataset): ReachPlan {
  const column = partColumnOf(dataset);
  const part = chosenPart(choices, dataset);
  return {
    partColumn: column?.id,
    part: part !== undefined && column?.type === 'number' ? Number(part) : part,
    knownParts: partNames(dataset.parts),
    spanColumn: spanOf(choices, dataset)?.id,
  };
}

export function confinementOfUpdate(choices: Choices, dataset: Dataset): Confinement {
  return { part: chosenPart(choices, dataset), span: spanOf(choices, dataset)?.name };
}

/** The file's own column by which a new dataset is to be made of parts, if it has it. */
export function partColumnInFile(
  { partColumn }: Choices,
  file: TableColumn[],
): TableColumn | undefined {
  return file.find(({ name }) => partColumn !== undefined && nameKey(name) === nameKey(partColumn));
}

export function confinementOfFirst(choices: Choices, file: TableColumn[]): Confinement {
  if (choices.partColumn === undefined) return {};
  const own = partColumnInFile(choices, file);
  return own
    ? { part_column: own.name }
    : { part_column: choices.partColumn.trim(), part: chosenPart(choices) };
}

export function obstacleToFirstPart(choices: Choices, file: TableColumn[]): string | undefined {
  const { part_column: name, part } = confinementOfFirst(choices, file);
  const own = partColumnInFile(choices, file);
  if (name === undefined) return undefined;
  if (name === '') return 'Name the column that parts go by.';
  if (!own) return part === undefined ? `Say which ${name} this file is for.` : undefined;
  if (!canHoldParts(own)) return 'Parts go by a column of text or numbers.';
  return own.blanks > 0
    ? `Every row needs its ${name}, and ${formatCount(own.blanks, 'has', 'have')} none.`
    : undefined;
}

export function obstacleToReach(
  choices: Choices,
  dataset: Dataset,
  reach: Reach,
): string | undefined {
  const column = partColumnOf(dataset);
  const part = chosenPart(choices, dataset);
  const span = spanOf(choices, dataset);
  if (column && (reach.partless > 0 || reach.parts.length === 0)) {
    return `Say which ${column.name} this file is for.`;
  }
  if (column?.type === 'number' && Number.isNaN(Number(part ?? 0))) {
    return `“${column.name}” holds numbers, and “${part}” is not one.`;
  }
  if (reach.strays > 0) {
    return `This is for ${part}, but ${formatCount(reach.strays, 'row has', 'rows have')} another ${column?.name}.`;
  }
  if (new Set([...partNames(dataset.parts), ...reach.parts]).size > LIMITS.parts) {
    return `A dataset has at most ${formatCount(LIMITS.parts, 'part')}.`;
  }
  if (span && reach.undated > 0 && keyOf(choices, dataset).length === 0) {
    return `${formatCount(reach.undated, 'row has', 'rows have')} no ${span.name}. Without a key, each needs its date.`;
  }
  return undefined;
}
