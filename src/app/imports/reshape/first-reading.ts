import { FILE_COLUMN, withEvidentReshaping, type ReadOptions } from '../../../formats/options.ts';
import type { TableSummary } from '../../../formats/types.ts';
import { isTemporal } from '../../../model/column.ts';
import type { Dataset } from '../../../model/dataset.ts';
import type { Choices, Settings } from '../choices.ts';
import type { Several } from './several.ts';

/** Every table of periods turned into rows has these, so they show no kinship. */
const MADE_COLUMNS = new Set(['Period', 'Value']);

/**
 * What the dataset's last file was read with, under what the person has already said of which
 * files, sheets and values are meant. `given` is as `Landing.follows`.
 */
export function startingChoices(
  before: Choices,
  last: Settings | undefined,
  given: ReadOptions | undefined,
  fileCount: number,
): { options: ReadOptions; several: Several } {
  const { sheet, sheets, corrections, rows } = before.options;
  if (given) return { options: { ...last?.options, sheets: undefined, ...given }, several: {} };

  const several = { ...last?.several, ...before.several };
  const options = {
    ...last?.options,
    ...('sheets' in before.options && { sheets }),
    ...(before.several.separateSheetsBut && { sheet }),
  };
  const hasSamePlaces =
    options.sheet === sheet && options.sheets === sheets && several.files === before.several.files;
  const places = { ...(corrections && { corrections }), ...(rows && { rows }) };
  return {
    options: hasSamePlaces ? { ...options, ...places } : options,
    several: fileCount > 1 ? several : { ...several, files: undefined },
  };
}

/** The evident reshaping, as far as it leaves the file shaped like the rows that are stored. */
export function reshapedFor(
  { columns }: Dataset,
  options: ReadOptions,
  table: TableSummary,
): ReadOptions {
  if (columns.length === 0) return withEvidentReshaping(options, table);
  const hasDates = columns.some(({ type }) => isTemporal(type));
  const unpivots = options.unpivot ?? (hasDates && table.reshaping.periods?.evident);
  if (!unpivots) return options;
  return withEvidentReshaping(options, table);
}

/** Whether a file that comes alone is to be named in its rows, as the stacked ones before it were. */
export function joinsStack({ part_column }: Dataset, last: Settings | undefined): boolean {
  const names = last?.matches.find(({ source }) => source === FILE_COLUMN);
  // Where that column holds the parts, the person picks one.
  const isPart = names !== undefined && names.column === part_column;
  return last?.several?.files === 'stacked' && !last.options.sheets && !isPart;
}

export function sharesLabels(
  { columns }: TableSummary,
  dataset: Dataset,
  last?: Settings,
): boolean {
  const names = [
    ...dataset.columns.map(({ name }) => name),
    ...(last?.matches ?? []).map(({ source }) => source),
  ];
  return columns.some(({ source }) => !MADE_COLUMNS.has(source) && names.includes(source));
}
