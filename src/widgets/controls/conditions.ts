import type { Column, ColumnType } from '../../model/column.ts';
import type { Condition } from '../../model/filter.ts';

type Operator = Condition['op'];

/** The first is what a new condition starts with. */
export const OPERATORS_BY_TYPE: Record<ColumnType, [Operator, ...Operator[]]> = {
  text: [
    'is',
    'is-not',
    'in',
    'not-in',
    'contains',
    'not-contains',
    'starts-with',
    'blank',
    'not-blank',
  ],
  number: ['gte', 'gt', 'lte', 'lt', 'is', 'is-not', 'blank', 'not-blank'],
  boolean: ['is', 'is-not', 'blank', 'not-blank'],
  date: ['within', 'is', 'gte', 'gt', 'lte', 'lt', 'falls-on', 'blank', 'not-blank'],
  datetime: ['within', 'gte', 'lt', 'falls-on', 'blank', 'not-blank'],
};

/** Keeps the value that was entered, wherever the new operator can use it. */
export function withOperator(condition: Condition, op: Operator): Condition {
  const { column } = condition;
  const entered =
    'values' in condition
      ? condition.values
      : 'value' in condition && condition.value !== null
        ? [condition.value]
        : [];
  switch (op) {
    case 'blank':
    case 'not-blank':
      return { column, op };
    case 'in':
    case 'not-in':
      return { column, op, values: entered };
    case 'within':
      return { column, op, range: { kind: 'last', count: 30, unit: 'day' } };
    case 'falls-on':
      return { column, op, cycle: 'weekday', places: [1, 2, 3, 4, 5] };
    default:
      return { column, op, value: entered[0] ?? null };
  }
}

export function newCondition({ id, type }: Column): Condition {
  return withOperator({ column: id, op: 'blank' }, OPERATORS_BY_TYPE[type][0]);
}

/** A condition starts afresh on another column, unless that takes the place of a removed one. */
export function withColumn(
  condition: Condition,
  column: Column,
  columns: readonly Column[],
): Condition {
  const isRepair = !columns.some(({ id }) => id === condition.column);
  return isRepair && OPERATORS_BY_TYPE[column.type].includes(condition.op)
    ? { ...condition, column: column.id }
    : newCondition(column);
}
