import { nameKey } from '../../../formats/names.ts';
import { FILE_COLUMN, withEvidentReshaping, type ReadOptions } from '../../../formats/options.ts';
import type { SavedRow, TableSummary } from '../../../formats/types.ts';
import { isTemporal } from '../../../model/column.ts';
import type { Dataset } from '../../../model/dataset.ts';
import type { Choices, Settings } from '../choices.ts';
import { visibleSheets, type Several } from './several.ts';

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

/** The line that has the most of last time's column names; of several, the nearest to last time's. */
export function headerLineIn(rows: SavedRow[], lastLine: number, { matches }: Settings): number {
  const names = new Set(matches.map(({ source }) => nameKey(source)));
  const count = (row?: SavedRow): number =>
    new Set(row?.cells.map(nameKey).filter((it) => names.has(it))).size;
  const distance = ({ line }: SavedRow): number => Math.abs(line - lastLine);
  const [best] = rows
    .filter((row) => count(row) > 0)
    .toSorted((a, b) => count(b) - count(a) || distance(a) - distance(b));
  const usual = rows.find(({ line }) => line >= lastLine);
  return best && count(best) > count(usual) ? best.line : lastLine;
}

/** Last time's sheets that the workbook still has, and its like ones that nobody has unticked. */
export function sheetsToStack(all: TableSummary, taken: string[], unticked: string[]): string[] {
  const isAlike = (name: string): boolean => all.saved.some(({ sheet }) => sheet === name);
  return visibleSheets(all.detected).filter(
    (name) => taken.includes(name) || (isAlike(name) && !unticked.includes(name)),
  );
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
