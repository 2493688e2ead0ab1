import type { ColumnId } from '../../model/column.ts';
import { EXACT_DIGITS } from '../../model/decimal.ts';
import { isTime, type Expression, type ValueType } from '../../model/formula/expression.ts';
import type { FunctionName } from '../../model/formula/functions.ts';
import type { Operator } from '../../model/formula/syntax.ts';
import { LIMITS } from '../../model/limits.ts';
import { floorTo } from '../../model/timeline.ts';
import { DAY, Zone } from '../../model/zone.ts';
import type { Scope } from '../scope.ts';
import { dateCell, datetimeCell, isStorableTime } from '../store/time-cells.ts';
import type { Vector } from '../store/vector.ts';
import { strictly, type Evaluator, type Implementation } from './evaluator.ts';
import { LOGIC } from './logic.ts';
import { NUMBERS } from './numbers.ts';
import { TEXTS } from './texts.ts';
import { DAY_ARITHMETIC, TIMES } from './times.ts';

const IMPLEMENTATIONS: Record<FunctionName | Operator, Implementation> = {
  ...LOGIC,
  ...NUMBERS,
  ...TEXTS,
  ...TIMES,
};

/** Builds a tree of closures. No part of a formula ever becomes JavaScript source. */
export function compile(
  expression: Expression,
  scope: Scope,
  read: (id: ColumnId) => Evaluator = (id) => reader(scope.vector(id)),
): Evaluator {
  switch (expression.kind) {
    case 'constant': {
      const value = expression.value === '' ? null : expression.value;
      return () => value;
    }
    case 'column':
      return read(expression.id);
    case 'convert':
      return converter(
        compile(expression.from, scope, read),
        expression.from.type,
        expression.type,
        scope,
      );
    case 'apply': {
      const args = expression.args.map((arg) => compile(arg, scope, read));
      const types = expression.args.map(({ type }) => type);
      const implementation = implementationOf(expression.name, expression.args);
      return blankIfInvalid(implementation({ args, types, scope }), expression.type);
    }
  }
}

function implementationOf(name: FunctionName | Operator, args: Expression[]): Implementation {
  if ((name !== '+' && name !== '-') || !args.some(isTime)) return IMPLEMENTATIONS[name];
  return args.every(isTime) ? DAY_ARITHMETIC.between : DAY_ARITHMETIC.add(name === '+' ? 1 : -1);
}

function reader(vector: Vector): Evaluator {
  if (vector.type === 'text') return (slot) => vector.cellAt(slot) || null;
  if (vector.type === 'boolean') return (slot) => vector.cellAt(slot);
  return (slot) => {
    const value = vector.at(slot);
    return Number.isNaN(value) ? null : value;
  };
}

function converter(evaluate: Evaluator, from: ValueType, to: ValueType, scope: Scope): Evaluator {
  const zone = Zone.named(scope.clock.timeZone);
  const args = [evaluate];
  if (to === 'datetime') return strictly(args, (day: number) => zone.toInstant(day));
  switch (from) {
    case 'date':
      return strictly(args, dateCell);
    case 'datetime':
      return strictly(args, (time: number) =>
        datetimeCell(zone.toWall(time)).replace('T', ' ').slice(0, -':00.000Z'.length),
      );
    case 'boolean':
      return strictly(args, (value: boolean) => (value ? 'TRUE' : 'FALSE'));
    default:
      return strictly(args, (value: number) =>
        String(Number.isInteger(value) ? value : Number(value.toPrecision(EXACT_DIGITS))),
      );
  }
}

/** What no cell could hold is a blank: the year 10,000, an empty text. */
function blankIfInvalid(evaluate: Evaluator, type: ValueType): Evaluator {
  // Functions that give numbers see to this themselves, which saves a call for each step.
  if (type === 'number' || type === 'boolean') return evaluate;
  return (slot) => {
    const value = evaluate(slot);
    if (typeof value === 'string') {
      return value === '' || value.length > LIMITS.cellCharacters ? null : value;
    }
    if (typeof value !== 'number' || !isStorableTime(value)) return null;
    return type === 'date' ? floorTo(value, DAY) : value;
  };
}
