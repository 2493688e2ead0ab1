import type { ColumnDraft } from '../model/column.ts';
import type { Cell } from '../model/row.ts';
import { pairRows, type ReadableRows, type RowPair } from './keys.ts';
import { isSameKind, matchColumns, nameSimilarity, type ColumnPair } from './match.ts';

const COMPARED_ROWS = 200;
/** Of values, or of a name's letters. */
const NEARLY_ALL = 0.8;

/** A column of the file that may be one of the dataset's under another name. */
export interface Rename {
  file: string;
  dataset: string;
  /** Otherwise only the person can tell. */
  isSure: boolean;
}

type Pair = ColumnPair<ColumnDraft, ColumnDraft>;

interface Agreement {
  /** How many values could be compared, and the share of them that agree. */
  compared: number;
  share: number;
  /** Two columns of zeros agree, and that shows nothing. */
  isVaried: boolean;
}

interface Evidence {
  /** Between the values of the same rows. */
  inRows: Agreement;
  /** Between the file's texts and any of the dataset's. */
  inTexts: Agreement;
  likeness: number;
  /** By name, type and place. */
  isHinted: boolean;
}

function agreementOf(values: [value: Cell, agrees: boolean][]): Agreement {
  const agreeing = values.filter(([, agrees]) => agrees).map(([value]) => value);
  return {
    compared: values.length,
    share: agreeing.length / Math.max(values.length, 1),
    isVaried: new Set(agreeing).size > 1,
  };
}

function isTelling({ share, isVaried }: Agreement): boolean {
  return share >= NEARLY_ALL && isVaried;
}

function verdictOn(pair: Pair, evidence: Evidence): 'sure' | 'unsure' | undefined {
  const { inRows, inTexts, likeness, isHinted } = evidence;
  const isAlike = likeness >= NEARLY_ALL && isSameKind(pair);
  if (inRows.compared === 0) {
    if (isHinted && (isAlike || isTelling(inTexts))) return 'sure';
    return isHinted || isAlike || isTelling(inTexts) ? 'unsure' : undefined;
  }
  if (isTelling(inRows) || (isAlike && inRows.share >= 0.5)) return 'sure';
  // An update may change every measure, but hardly every description.
  const isRefuted = pair.dataset.type === 'text' && inRows.share === 0;
  return isAlike || (inRows.share >= 0.5 && inRows.isVaried) || (isHinted && !isRefuted)
    ? 'unsure'
    : undefined;
}

/**
 * Finds the columns that a file has renamed, by the values of the rows that the dataset has too.
 * Those are known by `key` if the file has it, and otherwise by all the columns that the two share.
 */
export function guessRenames(file: ReadableRows, dataset: ReadableRows, key: string[]): Rename[] {
  const { same, renamed, added, missing } = matchColumns(file.columns, dataset.columns);
  const strangers = [...renamed.map((it) => it.file), ...added];
  const absent = [...renamed.map((it) => it.dataset), ...missing];
  if (strangers.length === 0 || absent.length === 0) return [];

  const shared = same.map((it) => it.dataset.name);
  const hasKey = key.length > 0 && key.every((name) => shared.includes(name));
  const rows: RowPair[] = pairRows(file, dataset, hasKey ? key : shared).slice(0, COMPARED_ROWS);
  const [fileRows, storedRows] = [file.rows(0, COMPARED_ROWS), dataset.rows(0, 10 * COMPARED_ROWS)];

  const candidates = absent.flatMap((stored) => {
    const there = dataset.columns.indexOf(stored);
    const texts = new Set(stored.type === 'text' ? storedRows.map((row) => row[there]) : []);
    return strangers.flatMap((column) => {
      const here = file.columns.indexOf(column);
      const pair = { file: column, dataset: stored };
      const evidence: Evidence = {
        inRows: agreementOf(
          rows
            .map(([row, other]) => [row[here] ?? null, other[there] ?? null] as const)
            .filter((values) => !values.includes(null))
            .map(([value, other]) => [value, String(value) === String(other)]),
        ),
        inTexts: agreementOf(
          fileRows.flatMap((row) => row[here] ?? []).map((value) => [value, texts.has(value)]),
        ),
        likeness: nameSimilarity(column.name, stored.name),
        isHinted: renamed.some((it) => it.file === column && it.dataset === stored),
      };
      const verdict = verdictOn(pair, evidence);
      const rename = { file: column.name, dataset: stored.name, isSure: verdict === 'sure' };
      return verdict && evidence.likeness >= 0 ? { ...rename, ...evidence } : [];
    });
  });
  return bestOf(candidates);
}

/** Gives each column to one rename. None is sure beside a rival whose values agree as well. */
function bestOf(candidates: (Rename & Evidence)[]): Rename[] {
  let open = candidates.toSorted(
    (a, b) =>
      Number(b.isSure) - Number(a.isSure) ||
      b.inRows.share - a.inRows.share ||
      b.likeness - a.likeness,
  );
  const renames: Rename[] = [];
  for (let best = open[0]; best; best = open[0]) {
    const { file, dataset, isSure, inRows } = best;
    const rivals = open.slice(1).filter((it) => it.file === file || it.dataset === dataset);
    const isTied = rivals.some((it) => it.inRows.share === inRows.share);
    renames.push({ file, dataset, isSure: isSure && !isTied });
    open = open.filter((it) => it.file !== file && it.dataset !== dataset);
  }
  return renames;
}
