import type { Value, ValueType } from '../../model/formula/expression.ts';
import type { Scope } from '../scope.ts';

/** Gives a formula's value in one row. */
export type Evaluator = (slot: number) => Value;

export interface Call {
  args: Evaluator[];
  /** The arguments' types, which the checker has made to fit the function. */
  types: ValueType[];
  scope: Scope;
}

export type Implementation = (call: Call) => Evaluator;

/** No cell holds what a division by zero gives. */
function finite(value: Value): Value {
  return typeof value === 'number' && !Number.isFinite(value) ? null : value;
}

/** Gives a blank if an argument is blank. The checker vouches for the parameters' types. */
export function strictly<Args extends (Value | undefined)[]>(
  [first, second, third]: Evaluator[],
  compute: (...values: Args) => Value,
): Evaluator {
  const apply = compute as (...values: unknown[]) => Value;
  return (slot) => {
    const a = first?.(slot);
    const b = second?.(slot);
    const c = third?.(slot);
    return a === null || b === null || c === null ? null : finite(apply(a, b, c));
  };
}

export function strict<Args extends (Value | undefined)[]>(
  compute: (...values: Args) => Value,
): Implementation {
  return ({ args }) => strictly(args, compute);
}

/** Like `strict`, but reads a blank text as an empty one. */
export function textual<Args extends (Value | undefined)[]>(
  compute: (...values: Args) => Value,
): Implementation {
  return ({ args, types }) => {
    const filled = args.map((arg, index): Evaluator => {
      return types[index] === 'number' ? arg : (slot) => arg(slot) ?? '';
    });
    return strictly(filled, compute);
  };
}

/** Combines the arguments that are not blank; blank if all are. */
export function folding<T extends Value>(combine: (a: T, b: T) => T): Implementation {
  return ({ args }) =>
    (slot) => {
      let result: T | null = null;
      for (const arg of args) {
        const value = arg(slot) as T | null;
        if (value !== null) result = result === null ? value : combine(result, value);
      }
      return finite(result);
    };
}
