// What follows from the shape of a formula over metrics.
import type { NumberFormat } from '../../model/column.ts';
import type { Expression } from '../../model/formula/expression.ts';
import { inheritFormat } from '../../model/formula/inherit-format.ts';

function namesIn(expression: Expression): string[] {
  if (expression.kind === 'column') return [expression.id];
  if (expression.kind === 'convert') return namesIn(expression.from);
  return expression.kind === 'apply' ? expression.args.flatMap(namesIn) : [];
}

function isConstant(expression: Expression): boolean {
  return namesIn(expression).length === 0;
}

/** Whether it only adds, subtracts and scales its inputs, and so adds up if they do. */
export function isLinear(expression: Expression): boolean {
  if (expression.kind === 'constant') return expression.value === 0;
  if (expression.kind !== 'apply') return expression.kind === 'column';
  const { name, args } = expression;
  if (name === '*') return args.some(isConstant) && args.some(isLinear);
  if (name === '/') return isLinear(args[0]!) && isConstant(args[1]!);
  return (name === '+' || name === '-' || name === 'SUM') && args.every(isLinear);
}

/**
 * The power by which a value grows with the number of rows: 1 for a total, 0 for a rate, and NaN
 * where it has none. `ofInput` gives that of each metric.
 */
export function growthOf(expression: Expression, ofInput: (id: string) => number): number {
  if (expression.kind === 'constant') return 0;
  if (expression.kind === 'column') return ofInput(expression.id);
  if (expression.kind === 'convert') return growthOf(expression.from, ofInput);
  // A condition only chooses among the others.
  const values = expression.args.filter(({ type }) => type !== 'boolean');
  const [first = 0, ...rest] = values.map((it) => growthOf(it, ofInput));
  if (expression.name === '*') return first + rest[0]!;
  if (expression.name === '/') return first - rest[0]!;
  return rest.every((growth) => growth === first) ? first : NaN;
}

type FormatOf = (id: string) => NumberFormat | undefined;

function hasConstant(expression: Expression): boolean {
  return expression.kind === 'apply' ? expression.args.some(hasConstant) : isConstant(expression);
}

/** Money over money, a total over one that includes it, or such a share's distance from 1. */
function isShare(expression: Expression, formatOf: FormatOf): boolean {
  if (expression.kind !== 'apply') return false;
  const { name, args } = expression;
  if (name === '-') {
    const isOne = (it: Expression): boolean => it.kind === 'constant' && it.value === 1;
    return args.some(isOne) && args.some((it) => isShare(it, formatOf));
  }
  if (name !== '/' || args.some(hasConstant)) return false;
  const [above, below] = args.map(namesIn);
  const isMoney = (it: Expression): boolean => inheritFormat(it, formatOf)?.style === 'currency';
  return above!.some((id) => below!.includes(id)) || args.every(isMoney);
}

export function formatOfFormula(
  expression: Expression,
  formatOf: FormatOf,
): NumberFormat | undefined {
  return isShare(expression, formatOf) ? { style: 'percent' } : inheritFormat(expression, formatOf);
}
