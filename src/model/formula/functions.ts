import type { ColumnType } from '../column.ts';

/**
 * What an argument must be. `text` takes anything and writes it out; `unit` is a quoted unit of
 * time; all of a call's `alike` arguments must have one type.
 */
export type Takes = 'number' | 'text' | 'boolean' | 'datetime' | 'unit' | 'any' | 'alike';

export interface FunctionSpec {
  /** By name. One that ends in `?` may be left out. */
  params: Record<string, Takes>;
  /** How many of the last parameters may be given again. */
  repeats?: number;
  /** The types that the `alike` arguments may have, if not all. */
  among?: ColumnType[];
  returns: ColumnType | 'alike';
  help: string;
}

const TIMES: ColumnType[] = ['date', 'datetime'];

function define(
  params: FunctionSpec['params'],
  returns: FunctionSpec['returns'],
  help: string,
  more: Pick<FunctionSpec, 'repeats' | 'among'> = {},
): FunctionSpec {
  return { params, returns, help, ...more };
}

const numeric = (help: string): FunctionSpec => define({ number: 'number' }, 'number', help);
const textual = (help: string): FunctionSpec => define({ text: 'text' }, 'text', help);
const logical = (help: string): FunctionSpec =>
  define({ condition: 'boolean' }, 'boolean', help, { repeats: 1 });
const extreme = (help: string): FunctionSpec =>
  define({ value: 'alike' }, 'alike', help, { repeats: 1, among: ['number', ...TIMES] });
const timePart = (help: string): FunctionSpec =>
  define({ time: 'alike' }, 'number', help, { among: TIMES });

export const FUNCTIONS = {
  IF: define(
    { condition: 'boolean', yes: 'alike', 'no?': 'alike' },
    'alike',
    'One value if the condition holds, and another if not.',
  ),
  IFS: define(
    { condition: 'boolean', value: 'alike' },
    'alike',
    'The value after the first condition that holds.',
    { repeats: 2 },
  ),
  AND: logical('Whether every condition holds.'),
  OR: logical('Whether any condition holds.'),
  NOT: define({ condition: 'boolean' }, 'boolean', 'Whether the condition does not hold.'),
  BLANK: define({}, 'alike', 'A blank cell.'),
  ISBLANK: define({ value: 'any' }, 'boolean', 'Whether the value is blank.'),
  COALESCE: define({ value: 'alike' }, 'alike', 'The first value that is not blank.', {
    repeats: 1,
  }),

  ABS: numeric('The number without its sign.'),
  ROUND: define(
    { number: 'number', 'decimals?': 'number' },
    'number',
    'Rounds to a number of decimals, halves away from zero.',
  ),
  FLOOR: numeric('Rounds down to a whole number.'),
  CEILING: numeric('Rounds up to a whole number.'),
  SQRT: numeric('The square root.'),
  LN: numeric('The natural logarithm.'),
  EXP: numeric('e to the power of the number.'),
  MOD: define(
    { number: 'number', divisor: 'number' },
    'number',
    'The remainder, with the sign of the divisor.',
  ),
  SUM: define({ number: 'number' }, 'number', 'Adds numbers, skipping blanks.', { repeats: 1 }),
  MIN: extreme('The least value, skipping blanks.'),
  MAX: extreme('The greatest value, skipping blanks.'),

  CONCAT: define({ text: 'text' }, 'text', 'Joins texts, like &.', { repeats: 1 }),
  TEXT: define({ value: 'text' }, 'text', 'The value written out.'),
  VALUE: define({ text: 'text' }, 'number', 'The number that the text spells.'),
  LEN: define({ text: 'text' }, 'number', 'How many characters the text has.'),
  UPPER: textual('The text in upper case.'),
  LOWER: textual('The text in lower case.'),
  TRIM: textual('The text without spaces at its ends or repeated within it.'),
  LEFT: define({ text: 'text', count: 'number' }, 'text', 'The first characters.'),
  RIGHT: define({ text: 'text', count: 'number' }, 'text', 'The last characters.'),
  MID: define(
    { text: 'text', start: 'number', count: 'number' },
    'text',
    'Characters from a position, counting from 1.',
  ),
  CONTAINS: define(
    { text: 'text', part: 'text' },
    'boolean',
    'Whether the text holds the part, ignoring case.',
  ),
  FIND: define({ part: 'text', text: 'text' }, 'number', 'Where the part starts, counting from 1.'),
  SUBSTITUTE: define(
    { text: 'text', old: 'text', new: 'text' },
    'text',
    'Replaces every occurrence of one text with another.',
  ),

  TODAY: define({}, 'date', 'Today, in the workspace’s time zone.'),
  NOW: define({}, 'datetime', 'The present minute.'),
  AGE: define(
    { time: 'alike', 'unit?': 'unit' },
    'number',
    'Whole units since a time, such as "days"; seconds if no unit is given.',
    { among: TIMES },
  ),
  DATE: define(
    { year: 'number', month: 'number', day: 'number' },
    'date',
    'The date with these parts.',
  ),
  DATEVALUE: define({ time: 'datetime' }, 'date', 'The day on which a time falls.'),
  DATEADD: define(
    { time: 'alike', count: 'number', unit: 'unit' },
    'alike',
    'Moves a time by whole units, such as "months".',
    { among: TIMES },
  ),
  DATEDIFF: define(
    { start: 'alike', end: 'alike', unit: 'unit' },
    'number',
    'Whole units from one time to another.',
    { among: TIMES },
  ),
  NETWORKDAYS: define(
    { start: 'alike', end: 'alike' },
    'number',
    'The workspace’s working days from one day to another, both included.',
    { among: TIMES },
  ),
  WORKDAY: define(
    { start: 'alike', days: 'number' },
    'date',
    'The day that lies a number of working days after another.',
    { among: TIMES },
  ),
  STARTOF: define(
    { time: 'alike', unit: 'unit' },
    'alike',
    'The start of the unit that holds a time, such as its "week".',
    { among: TIMES },
  ),
  YEAR: timePart('The year.'),
  QUARTER: timePart('The quarter, from 1 to 4.'),
  MONTH: timePart('The month, from 1 to 12.'),
  DAY: timePart('The day of the month.'),
  WEEKDAY: timePart('The day of the week, from 1 for Monday to 7 for Sunday.'),
  HOUR: timePart('The hour, from 0 to 23.'),
  MINUTE: timePart('The minute, from 0 to 59.'),
} satisfies Record<string, FunctionSpec>;

export type FunctionName = keyof typeof FUNCTIONS;

export function isFunctionName(name: string): name is FunctionName {
  return Object.hasOwn(FUNCTIONS, name);
}

/** `ROUND(number, decimals?)`, `AND(condition, …)`. */
export function signatureOf(name: FunctionName): string {
  const { params, repeats } = FUNCTIONS[name];
  return `${name}(${[...Object.keys(params), ...(repeats ? ['…'] : [])].join(', ')})`;
}

/** The index of the parameter that an argument fills. */
export function parameterAt({ params, repeats }: FunctionSpec, argument: number): number {
  const count = Object.keys(params).length;
  if (argument < count || !repeats) return argument;
  return count - repeats + ((argument - count) % repeats);
}
