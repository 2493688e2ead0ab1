import type { Column, ColumnId, ColumnType } from '../column.ts';
import type { Expression } from './expression.ts';
import { infer, type Resolver } from './infer.ts';
import { inheritFormat } from './inherit-format.ts';
import { MAX_FORMULA_LENGTH, parseFormula, TOO_LONG } from './parse.ts';
import { columnNamed, columnsOfFormula, toStoredFormula, withInputs } from './references.ts';
import { FormulaError, type FormulaProblem, type TextSpan } from './syntax.ts';

export type CheckedFormula =
  { ok: true; type: ColumnType; expression: Expression } | { ok: false; problem: FormulaProblem };

function check(formula: string, resolve: Resolver): CheckedFormula {
  try {
    const expression = infer(parseFormula(formula), resolve);
    return { ok: true, type: expression.type === 'blank' ? 'text' : expression.type, expression };
  } catch (error) {
    if (!(error instanceof FormulaError)) throw error;
    return { ok: false, problem: error.problem };
  }
}

function typeOf(column: Column, checked: Map<ColumnId, CheckedFormula>, at: TextSpan): ColumnType {
  if (column.formula == null) return column.type;
  const formula = checked.get(column.id);
  if (formula?.ok) return formula.type;
  throw new FormulaError(`“${column.name}” has an error in its own formula.`, at);
}

function rejectCycle(column: Column, self: ColumnId, columns: Column[], at: TextSpan): void {
  if (column.id === self) throw new FormulaError('A formula cannot use its own column.', at);
  if (withInputs([column.id], columns).includes(self)) {
    throw new FormulaError(`“${column.name}” is itself computed from this column.`, at);
  }
}

/** Checks every computed column's stored formula. */
export function checkColumns(columns: Column[]): Map<ColumnId, CheckedFormula> {
  const byId = new Map(columns.map((column) => [column.id, column]));
  const checked = new Map<ColumnId, CheckedFormula>();
  const visited = new Set<ColumnId>();

  const visit = (self: ColumnId): void => {
    const formula = byId.get(self)?.formula;
    if (formula == null || visited.has(self)) return;
    visited.add(self);
    columnsOfFormula(formula).forEach(visit);
    const result = check(formula, (id, span) => {
      const column = byId.get(id);
      if (!column) throw new FormulaError('It uses a column that was deleted.', span);
      if (!checked.get(id)?.ok) rejectCycle(column, self, columns, span);
      return { id, type: typeOf(column, checked, span) };
    });
    checked.set(self, result);
  };
  for (const { id } of columns) visit(id);
  return checked;
}

/**
 * Checks a formula as people write it, with column names, and gives the text to store. `self` is
 * the column that it is for, if that exists already.
 */
export function checkFormula(
  formula: string,
  columns: Column[],
  self?: ColumnId,
  noun = 'column',
): { ok: true; type: ColumnType; stored: string } | { ok: false; problem: FormulaProblem } {
  const checked = checkColumns(columns);
  const result = check(formula, (name, span) => {
    const column = columnNamed(name, columns);
    if (!column) throw new FormulaError(`There is no ${noun} “${name}”.`, span);
    if (self !== undefined) rejectCycle(column, self, columns, span);
    return { id: column.id, type: typeOf(column, checked, span) };
  });
  if (!result.ok) return result;

  // Ids can be longer than names, and the stored text must be short enough too.
  const stored = toStoredFormula(formula, columns);
  if (stored.length > MAX_FORMULA_LENGTH) {
    return { ok: false, problem: { message: TOO_LONG, start: 0, end: formula.length } };
  }
  return { ok: true, type: result.type, stored };
}

/** Checks a stored formula over some values, given as columns, that is no column itself. */
export function checkOver(formula: string, inputs: Column[]): CheckedFormula {
  return checkColumns([...inputs, { id: '', name: '', type: 'number', formula }]).get('')!;
}

/**
 * The columns, each computed one with the type that its formula gives now and, unless it has a
 * format of its own, with the one that follows from its inputs.
 */
export function withInferredTypes(columns: Column[]): Column[] {
  const inferred = new Map(columns.map((column) => [column.id, column]));
  // Each formula comes after those that it reads.
  for (const [id, formula] of checkColumns(columns)) {
    if (!formula.ok) continue;
    const column = inferred.get(id)!;
    const format =
      column.format ?? inheritFormat(formula.expression, (input) => inferred.get(input)?.format);
    inferred.set(id, { ...column, type: formula.type, ...(format && { format }) });
  }
  return [...inferred.values()];
}
