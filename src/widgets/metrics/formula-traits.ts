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

/** A part over a whole is a percentage: money over money, or a total over one that includes it. */
export function formatOfFormula(
  expression: Expression,
  formatOf: (id: string) => NumberFormat | undefined,
): NumberFormat | undefined {
  if (expression.kind === 'apply' && expression.name === '/' && !expression.args.some(isConstant)) {
    const [above, below] = expression.args as [Expression, Expression];
    const isMoney = (it: Expression): boolean => inheritFormat(it, formatOf)?.style === 'currency';
    const isPart = namesIn(above).some((id) => namesIn(below).includes(id));
    if (isPart || (isMoney(above) && isMoney(below))) return { style: 'percent' };
  }
  return inheritFormat(expression, formatOf);
}
