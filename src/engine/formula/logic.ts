import type { Value } from '../../model/formula/expression.ts';
import { compareCodePoints } from '../order/text-order.ts';
import { folding, type Implementation } from './evaluator.ts';

/** NaN if just one side is blank, so that only `<>` holds. Texts compare without case. */
function compare(a: Value, b: Value): number {
  if (a === b) return 0;
  if (a === null || b === null) return NaN;
  if (typeof a === 'string') return compareCodePoints(a.toLowerCase(), String(b).toLowerCase());
  return Number(a) - Number(b);
}

function comparison(holds: (order: number) => boolean): Implementation {
  return ({ args: [left, right] }) =>
    (slot) =>
      holds(compare(left!(slot), right!(slot)));
}

/** Conditions and values in turn, and perhaps one more value for when none holds. */
const firstThatHolds: Implementation =
  ({ args }) =>
  (slot) => {
    let index = 0;
    for (; index + 1 < args.length; index += 2) {
      if (args[index]!(slot)) return args[index + 1]!(slot);
    }
    return args[index]?.(slot) ?? null;
  };

export const LOGIC = {
  '=': comparison((order) => order === 0),
  '<>': comparison((order) => order !== 0),
  '<': comparison((order) => order < 0),
  '<=': comparison((order) => order <= 0),
  '>': comparison((order) => order > 0),
  '>=': comparison((order) => order >= 0),
  IF: firstThatHolds,
  IFS: firstThatHolds,
  AND: (call) => (slot) => call.args.every((arg) => arg(slot)),
  OR: (call) => (slot) => call.args.some((arg) => arg(slot)),
  NOT: (call) => (slot) => !call.args[0]!(slot),
  BLANK: () => () => null,
  ISBLANK: (call) => (slot) => call.args[0]!(slot) === null,
  COALESCE: folding((first) => first),
} satisfies Record<string, Implementation>;
