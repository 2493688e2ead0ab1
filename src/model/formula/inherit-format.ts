import type { ColumnId, NumberFormat } from '../column.ts';
import type { Expression } from './expression.ts';

type Format = NumberFormat | undefined;

/** The format that a formula's number evidently has, given those of the columns that it reads. */
export function inheritFormat(expression: Expression, formatOf: (id: ColumnId) => Format): Format {
  if (expression.type !== 'number') return undefined;
  if (expression.kind === 'column') return withUnit(formatOf(expression.id));
  if (expression.kind !== 'apply') return undefined;

  const { name, args } = expression;
  const inherit = (arg: Expression): Format => inheritFormat(arg, formatOf);
  switch (name) {
    case 'AGE':
      return args.length === 1 ? { style: 'duration' } : undefined;
    case 'ROUND':
      return withFreeDecimals(inherit(args[0]!));
    case '*':
      return productOf(inherit(args[0]!), inherit(args[1]!));
    case '/': {
      const [above, below] = args.map(inherit);
      return above?.style === 'currency' ? productOf(above, below) : undefined;
    }
    case '^':
    case 'SQRT':
    case 'LN':
    case 'EXP':
      return undefined;
    default:
      // What is left adds its numbers or picks among them. A constant fits any unit.
      return shared(args.filter((it) => it.type === 'number' && !isConstant(it)).map(inherit));
  }
}

/** A year less a year is no year, so only the styles that name a unit carry over. */
function withUnit(format: Format): Format {
  return format?.style === 'plain' || format?.style === 'bare' ? undefined : format;
}

function isConstant(expression: Expression): boolean {
  if (expression.kind !== 'apply') return expression.kind === 'constant';
  return expression.args.every(isConstant);
}

/** Whole dollars times 15% have cents. */
function withFreeDecimals(format: Format): Format {
  if (format?.decimals === undefined || format.decimals >= 2) return format;
  return { ...format, decimals: undefined };
}

/** Seconds over 3,600 are no longer seconds, nor is a count times 15% a percentage. */
function productOf(a: Format, b: Format): Format {
  if (a?.style === 'percent' && b?.style === 'percent') return withFreeDecimals(a);
  const [unit, another] = [a, b].filter((it) => it && it.style !== 'percent');
  return unit?.style === 'currency' && !another ? withFreeDecimals(unit) : undefined;
}

/** Of formats with one unit, that which shows the most decimals. */
function shared(formats: Format[]): Format {
  const unitOf = (format: Format): string | undefined =>
    format?.style === 'currency' ? (format.currency ?? '$') : format?.style;
  if (new Set(formats.map(unitOf)).size !== 1) return undefined;
  const decimalsOf = (format: Format): number => format?.decimals ?? 2;
  return formats.toSorted((a, b) => decimalsOf(b) - decimalsOf(a))[0];
}
