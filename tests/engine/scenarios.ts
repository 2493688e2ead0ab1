import fc from 'fast-check';
import { TIME_UNITS } from '../../src/model/calendar.ts';
import { CYCLES } from '../../src/model/cycle.ts';
import { FIRST_DRAFT_ROW_ID } from '../../src/model/row.ts';
import { DAY, HOUR, MINUTE } from '../../src/model/zone.ts';
import { COLUMNS } from './orders.ts';

/** Each with the SQL that gives the same cells. */
const COMPUTED = [
  { id: 'total', type: 'number', formula: '[amount] * [units]', sql: 'amount * units' },
  {
    id: 'size',
    type: 'text',
    formula: 'IF([total] > 2, "large", UPPER(LEFT([key], 1)))',
    sql: `case when amount * units > 2 then 'large' else upper(left(key, 1)) end`,
  },
  { id: 'age', type: 'number', formula: 'AGE([day], "days")', sql: '(now::date - day)::numeric' },
];
export const ALL_COLUMNS = [...COLUMNS, ...COMPUTED.map((it) => ({ ...it, name: it.id }))];

/** Moments at which clocks change (at midnight in Santiago), and awkward ends of months. */
export const MOMENTS = [
  ['Europe/Berlin', '2026-03-29T01:00Z'],
  ['Europe/Berlin', '2025-10-26T01:00Z'],
  ['America/New_York', '2025-11-02T06:00Z'],
  ['America/New_York', '2026-03-08T07:00Z'],
  ['America/Santiago', '2023-09-03T04:00Z'],
  ['America/Santiago', '2023-04-02T03:00Z'],
  ['Asia/Kathmandu', '2024-03-30T18:15Z'],
  ['UTC', '2025-12-31T23:59Z'],
];

export const pick = fc.constantFrom;
export const between = (min, max) => fc.noBias(fc.integer({ min, max }));
export const often = (arbitrary) => fc.option(arbitrary, { freq: 6 });
export const sometimes = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
export const list = (arbitrary, minLength, maxLength) =>
  fc.array(arbitrary, { minLength, maxLength, size: 'max' });
const idsOfType = (...types) =>
  pick(...ALL_COLUMNS.filter((it) => types.includes(it.type)).map((it) => it.id));

const anyColumn = pick(...ALL_COLUMNS.map(({ id }) => id));
const numberColumn = idsOfType('number');
const timeColumn = idsOfType('date', 'datetime');
const quantityColumn = idsOfType('number', 'date', 'datetime');
const unit = pick(...TIME_UNITS);
const cycle = pick(...CYCLES);
const distance = fc
  .tuple(between(-40, 40), pick(20_000, 5 * MINUTE, HOUR, DAY, 11 * DAY))
  .map(([count, length]) => count * length);

function cellsAround(moment) {
  const datetime = distance.map((offset) => new Date(moment + offset).toISOString());
  const number = between(-8, 16).map((steps) => (steps * 15) / 100);
  const text = pick('North', 'north', 'South', 'Östra', 'oslo', 'a%b', '東京', '😀', 'Z');
  const date = datetime.map((time) => time.slice(0, 10));
  const key = fc.tuple(pick('ord-', 'ORD-', 'x'), between(0, 99)).map((parts) => parts.join(''));
  const byType = { text: fc.oneof(text, key), number, boolean: fc.boolean(), date, datetime };
  const stored = {
    key,
    region: text,
    amount: number,
    units: number,
    paid: fc.boolean(),
    day: date,
    at: datetime,
  };
  return { byType, stored };
}

export function rangeOf({ date, datetime }) {
  return fc.oneof(
    fc.record({ kind: pick('this', 'previous'), unit }),
    fc.record({ kind: pick('last', 'next'), count: between(1, 40), unit }),
    list(date, 2, 2)
      .map((days) => days.toSorted((a, b) => a.localeCompare(b)))
      .map(([from, to]) => ({ kind: 'between', from, to })),
    datetime.map((time) => ({ kind: 'bucket', start: `${time.slice(0, 7)}-01`, unit: 'month' })),
  );
}

const needle = pick('o', 'NOR', 'ö', '%', 'ord-1', '.5', '-0', 'tru', 't0', '京');
const search = fc.oneof(needle, pick('ostra', 'yes', 'Mar 2', '5 PM', ', 2026'));

function filterOf(byType) {
  const conditions = ALL_COLUMNS.map(({ id, type }) => {
    const [column, value] = [pick(id), byType[type]];
    return fc.oneof(
      fc.record({ column, op: pick('is', 'is-not', 'gt', 'gte', 'lt', 'lte'), value }),
      fc.record({ column, op: pick('in', 'not-in'), values: list(often(value), 0, 5) }),
      fc.record({ column, op: pick('blank', 'not-blank', 'not-blank') }),
      type.startsWith('date')
        ? fc.oneof(
            {
              arbitrary: fc.record({ column, op: pick('within'), range: rangeOf(byType) }),
              weight: 3,
            },
            fc.record({ column, op: pick('falls-on'), cycle, places: list(between(0, 12), 0, 8) }),
          )
        : fc.record({ column, op: pick('contains', 'not-contains', 'starts-with'), value: needle }),
    );
  });
  const combined = (part) =>
    fc.oneof(part, fc.record({ all: list(part, 0, 2) }), fc.record({ any: list(part, 0, 3) }));
  return combined(combined(fc.oneof(...conditions)));
}

function queryOf(byType) {
  const filter = filterOf(byType);
  const calculation = fc.oneof(
    pick({ op: 'count' }),
    fc.record({ op: pick('distinct'), column: anyColumn }),
    fc.record({ op: pick('sum', 'mean', 'median'), column: numberColumn }),
    fc.record({ op: pick('min', 'max'), column: quantityColumn }),
    fc.record({ op: pick('percentile'), column: numberColumn, percent: pick(0, 25, 87.5, 100) }),
    fc.record({ op: pick('latest'), column: anyColumn, by: sometimes(anyColumn) }),
    fc.record({ op: pick('share'), where: filter }),
    fc.record({ op: pick('ratio'), column: numberColumn, per: numberColumn }),
  );
  const measure = fc.oneof(
    { arbitrary: calculation, weight: 3 },
    fc.tuple(calculation, filter).map(([it, own]) => ({ ...it, filter: own })),
  );
  const top = { top: sometimes(between(1, 4)), other: fc.boolean() };
  const most = sometimes(between(6, 30));
  const grouping = fc.oneof(
    { arbitrary: fc.record({ column: anyColumn, ...top }), weight: 2 },
    fc.record({ column: timeColumn, unit: fc.oneof(unit, pick('auto')), most, ...top }),
    fc.record({ column: timeColumn, cycle, ...top }),
    fc.record({
      column: numberColumn,
      bin: pick('auto', 'auto', 0.001, 0.15, 0.3, 1, 7),
      most,
      ...top,
    }),
  );
  const summary = fc.record({
    kind: pick('summary'),
    measures: list(measure, 1, 3),
    groupBy: list(grouping, 0, 2),
    inner: sometimes(grouping),
    filter: sometimes(filter),
    period: sometimes(fc.record({ column: timeColumn, range: rangeOf(byType) })),
    compare: fc.boolean(),
    soFar: fc.boolean(),
    order: sometimes(fc.record({ by: pick('key', 'measure'), descending: fc.boolean() })),
  });
  const inGivenOrder = fc.record({
    column: pick('region'),
    descending: fc.boolean(),
    order: fc.uniqueArray(byType.text, { maxLength: 5 }),
  });
  const rows = fc.record({
    kind: pick('rows'),
    filter: sometimes(filter),
    search: sometimes(search),
    sort: list(
      fc.oneof(fc.record({ column: anyColumn, descending: fc.boolean() }), inGivenOrder),
      0,
      2,
    ),
    offset: between(0, 5),
    limit: between(1, 60),
  });
  const points = fc.record({
    kind: pick('points'),
    x: quantityColumn,
    y: quantityColumn,
    series: sometimes(anyColumn),
    filter: sometimes(filter),
  });
  return fc.oneof({ arbitrary: summary, weight: 7 }, { arbitrary: rows, weight: 2 }, points);
}

function scenarioAt([timeZone, time]) {
  const moment = Date.parse(time);
  const { byType, stored } = cellsAround(moment);
  const id = fc.oneof(
    { arbitrary: between(1, 120), weight: 8 },
    between(0, 3).map((draft) => FIRST_DRAFT_ROW_ID + draft),
  );
  const cells = fc.record(
    Object.fromEntries(Object.entries(stored).map(([name, cell]) => [name, often(cell)])),
  );
  const row = fc.tuple(id, cells);
  const step = fc.record({
    change: fc.record({ put: list(row, 0, 6), remove: fc.oneof(list(id, 0, 0), list(id, 0, 30)) }),
    wait: pick(0, 0, 0, 25_000, 50 * MINUTE, 13 * HOUR, -2 * MINUTE),
  });
  return fc.record({
    clock: fc.record({
      now: distance.map((offset) => moment + offset),
      timeZone: pick(timeZone),
      weekStart: pick(1, 6, 7),
    }),
    rows: list(row, 0, 200),
    queries: list(queryOf(byType), 1, 6),
    steps: list(step, 1, 8),
  });
}

export const scenarios = fc.oneof(...MOMENTS.map(scenarioAt));
