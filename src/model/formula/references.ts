import type { Column, ColumnId } from '../column.ts';
import { quotedParts, writeReference, type Quoted } from './syntax.ts';

const DELETED = '#deleted';

function referencesIn(formula: string): Quoted[] {
  return quotedParts(formula).filter(({ kind, closed }) => kind === 'reference' && closed);
}

function renameReferences(formula: string, rename: (name: string) => string): string {
  return referencesIn(formula).reduceRight(
    (text, { content, start, end }) =>
      text.slice(0, start) + writeReference(rename(content)) + text.slice(end),
    formula,
  );
}

/** An exact match wins over one that differs in case or outer spaces. */
export function columnNamed(name: string, columns: Column[]): Column | undefined {
  const loosely = (text: string): string => text.trim().toLowerCase();
  return (
    columns.find((column) => column.name === name) ??
    columns.find((column) => loosely(column.name) === loosely(name))
  );
}

/** `[Price] * 2` becomes `[c3] * 2`. Check the formula first: an unknown name stays as it is. */
export function toStoredFormula(formula: string, columns: Column[]): string {
  return renameReferences(formula, (name) => columnNamed(name, columns)?.id ?? name);
}

/** `[c3] * 2` becomes `[Price] * 2`, or `[#deleted] * 2`. */
export function toDisplayFormula(formula: string, columns: Column[]): string {
  return renameReferences(formula, (id) => columns.find((it) => it.id === id)?.name ?? DELETED);
}

/** The columns that a stored formula names. */
export function columnsOfFormula(formula: string): ColumnId[] {
  return [...new Set(referencesIn(formula).map(({ content }) => content))];
}

/** These columns and all that their formulas read and their lookups match by, however indirectly. */
export function withInputs(named: ColumnId[], columns: readonly Column[]): ColumnId[] {
  // Looping over a set reaches what is added meanwhile, and only once, so cycles end.
  const ids = new Set(named);
  for (const id of ids) {
    const { formula, lookup } = columns.find((column) => column.id === id) ?? {};
    for (const { content } of referencesIn(formula ?? '')) ids.add(content);
    for (const [own] of lookup?.on ?? []) ids.add(own);
  }
  return [...ids];
}
