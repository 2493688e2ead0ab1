import type { ColumnId, ColumnType } from '../column.ts';
import {
  asDateIfSpelled,
  asUnit,
  commonType,
  convert,
  isTime,
  type Expression,
  type ValueType,
} from './expression.ts';
import { FUNCTIONS, isFunctionName, parameterAt, signatureOf } from './functions.ts';
import { FormulaError, type Operator, type Syntax, type TextSpan } from './syntax.ts';

/** Finds the column that a reference names, or throws a `FormulaError`. */
export type Resolver = (name: string, span: TextSpan) => { id: ColumnId; type: ColumnType };

interface Typing {
  type: ValueType;
  args: Expression[];
}

/** Throws a `FormulaError`. */
export function infer(syntax: Syntax, resolve: Resolver): Expression {
  const span = { start: syntax.start, end: syntax.end };
  switch (syntax.kind) {
    case 'literal':
      return { kind: 'constant', type: literalType(syntax.value), value: syntax.value, ...span };
    case 'reference':
      return { kind: 'column', ...resolve(syntax.name, span), ...span };
    case 'operation': {
      const [left, right] = [infer(syntax.args[0], resolve), infer(syntax.args[1], resolve)];
      const typing = typeOperation(syntax.operator, left, right);
      return { kind: 'apply', name: syntax.operator, ...typing, ...span };
    }
    case 'call': {
      const { name } = syntax;
      if (!isFunctionName(name)) {
        const end = span.start + name.length;
        throw new FormulaError(`There is no function ${name}.`, { ...span, end });
      }
      const args = syntax.args.map((arg) => infer(arg, resolve));
      return { kind: 'apply', name, ...typeCall(name, args, span), ...span };
    }
  }
}

function literalType(value: string | number | boolean): ColumnType {
  if (typeof value === 'string') return 'text';
  return typeof value === 'number' ? 'number' : 'boolean';
}

function allAs(type: ValueType, args: Expression[]): Expression[] {
  return args.map((arg) => convert(arg, type));
}

function typeOperation(operator: Operator, left: Expression, right: Expression): Typing {
  const args = [left, right];
  switch (operator) {
    case '&':
      return { type: 'text', args: allAs('text', args) };
    case '+':
    case '-':
      return typeSum(operator, asDateIfSpelled(left), asDateIfSpelled(right));
    case '*':
    case '/':
    case '^':
      return { type: 'number', args: allAs('number', args) };
    default:
      return { type: 'boolean', args: allAs(commonType(args), args) };
  }
}

/** As in a spreadsheet, times add and subtract in days. A time always ends up first. */
function typeSum(operator: '+' | '-', left: Expression, right: Expression): Typing {
  const args = [left, right];
  if (operator === '-' && args.every(isTime)) {
    return { type: 'number', args: allAs(commonType(args), args) };
  }
  if (isTime(left)) return { type: left.type, args: [left, convert(right, 'number')] };
  if (isTime(right) && operator === '+') return typeSum(operator, right, left);
  return { type: 'number', args: allAs('number', args) };
}

function typeCall(name: keyof typeof FUNCTIONS, given: Expression[], span: TextSpan): Typing {
  const spec = FUNCTIONS[name];
  const names = Object.keys(spec.params);
  const required = names.filter((param) => !param.endsWith('?')).length;
  const extra = given.length - names.length;
  if (given.length < required || (spec.repeats ? extra % spec.repeats !== 0 : extra > 0)) {
    throw new FormulaError(`Write this as ${signatureOf(name)}.`, span);
  }

  const takes = given.map((_, index) => Object.values(spec.params)[parameterAt(spec, index)]!);
  const alike = commonType(
    given.filter((_, index) => takes[index] === 'alike'),
    spec.among,
  );
  const args = given.map((arg, index) => {
    const wanted = takes[index]!;
    if (wanted === 'any') return arg;
    if (wanted === 'unit') return asUnit(arg);
    return convert(arg, wanted === 'alike' ? alike : wanted);
  });
  return { type: spec.returns === 'alike' ? alike : spec.returns, args };
}
