import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FUNCTIONS, signatureOf } from '../../src/model/formula/functions.ts';
import {
  CLOCK,
  clockAt,
  COLUMNS,
  engineWith,
  idsOf,
  marksOf,
  rowsQuery,
  summary,
} from './orders.ts';

const BERLIN = clockAt('2026-03-30T22:30:45Z', 'Europe/Berlin');
const ORDER = {
  key: ' A😀b  c ',
  amount: 1.005,
  paid: true,
  day: '2026-01-31',
  at: '2026-03-28T23:15:30.000Z',
};

function computed(formula, id = 'f') {
  return { id, name: id.toUpperCase(), type: 'text', formula };
}

describe('values', () => {
  test.each([
    ['1 + 2 * 3 ^ 2 - -4 / 8', 19.5],
    ['200 * 15%', 30],
    ['59.97 - 39.98 - 19.99', 0],
    ['545.56 - 172.84', 372.72],
    ['FLOOR(4.35 * 100) & " " & CEILING(1.1 * 100) & " " & FLOOR(0.3 / 0.1)', '435 110 3'],
    ['MOD(0.3, 0.1)', 0],
    ['SUM(0.1, 0.2) = 0.3', true],
    ['1.1%', 0.011],
    ['1.05 ^ 7', 1.40710042265625],
    ['SQRT(0.0121)', 0.11],
    ['1 / 3', 1 / 3],
    ['1 / 49 * 49', 1],
    ['67108865 * 67108865 + 2', 4_503_599_761_588_227],
    ['1e-30 * 1e-30 > 0', true],
    ['1e300 * 1e300', null],
    ['SUM(1e308, 1e308)', null],
    ['VALUE("1,234.50") + VALUE("$5") + VALUE("12%")', 1239.62],
    ['VALUE("1.234") & " " & VALUE("1.234,5 €") & " " & VALUE("(2k)")', '1.234 1234.5 -2000'],
    ['VALUE("3 months")', null],
    ['[amount] / 0', null],
    ['ISBLANK(MOD(1, 0))', true],
    ['MOD(-1, 3)', 2],
    ['[amount] + [units]', null],
    ['SUM([units], 1, 2)', 3],
    ['MAX([units], -1, -2) & MIN(4, 3)', '-13'],
    ['COALESCE([units], 7, 8)', 7],
    ['ROUND([amount], 2)', 1.01],
    ['ROUND(-2.5) & " " & ROUND(1250, -2)', '-3 1300'],
    ['FLOOR(-1.5) + CEILING(1.5) + ABS(-1) + SQRT(4) + LN(EXP(1))', 4],
    ['SQRT(-1)', null],
    ['0.1 + 0.2 & [region] & [paid]', '0.3TRUE'],
    ['"say ""hi""" = \'SAY "HI"\'', true],
    ['AND([region] = "", [region] <> "x", NOT([units] < 1), OR(FALSE, [paid]))', true],
    ['IF([units] > 0, "some")', null],
    ['IFS([amount] > 2, "high", [amount] > 1, "middle", TRUE, "low")', 'middle'],
    ['UPPER(TRIM([key])) & LOWER("X")', 'A😀B Cx'],
    ['CONCAT(LEFT([key], 3), "|", MID([key], 3, 2), "|", RIGHT([key], 2))', ' A😀|😀b|c '],
    ['LEN([key]) + LEN([region]) + FIND("b", [key])', 12],
    ['CONTAINS([key], "a😀B")', true],
    ['SUBSTITUTE("a-b-c", "-", "") & SUBSTITUTE("x", "x", "$&")', 'abc$&'],
    ['VALUE(" 1.5e2 ") & VALUE("0x10")', '150'],
    ['TODAY()', '2026-03-31'],
    ['NOW()', '2026-03-30T22:30:00.000Z'],
    ['TEXT([at]) & " " & [day]', '2026-03-29 00:15 2026-01-31'],
    ['DATEVALUE([at])', '2026-03-29'],
    ['YEAR([at]) & QUARTER([at]) & MONTH([at]) & DAY([at]) & WEEKDAY([at])', '202613297'],
    ['HOUR([at]) * 60 + MINUTE([at])', 15],
    ['[day] + 1', '2026-02-01'],
    ['[at] + 1', '2026-03-29T22:15:30.000Z'],
    ['TODAY() - [day]', 59],
    ['[at] > "2026-03-29"', true],
    ['DATE(2026, 14, 1)', '2027-02-01'],
    ['DATEADD([day], 1, "month")', '2026-02-28'],
    ['DATEADD([at], 24, "hours")', '2026-03-29T23:15:30.000Z'],
    ['DATEADD([at], 1e12, "years")', null],
    ['DATEDIFF([day], "2026-03-30", "months") & DATEDIFF("2026-03-30", [day], "weeks")', '1-8'],
    ['STARTOF([at], "week")', '2026-03-22T23:00:00.000Z'],
    ['AGE([at])', (47 * 60 + 15) * 60],
    ['AGE([at], "days") & " " & AGE([day], "months")', '2 2'],
  ])('%s', (formula, expected) => {
    const engine = engineWith([ORDER], [computed(formula)]);
    const { totals } = engine.query(summary({ measures: [{ op: 'latest', column: 'f' }] }), BERLIN);
    expect(totals).toEqual([expected]);
  });

  test('a text that outgrows a cell is blank', () => {
    const formula = 'LEN(SUBSTITUTE([key], "x", [key])) & " " & LEN([key] & [key])';
    const engine = engineWith([{ key: 'x'.repeat(90_000) }], [computed(formula)]);
    expect(engine.query(rowsQuery(), CLOCK).rows[0][1].f).toBe('0 0');
  });

  test('the manual lists every function', () => {
    const manual = readFileSync('docs/formulas.md', 'utf8');
    for (const name of Object.keys(FUNCTIONS)) expect(manual).toContain(signatureOf(name));
  });
});

describe('computed columns', () => {
  const size = computed('IF([total] >= 100, "large", "small")', 'size');
  const total = computed('[amount] * [units]', 'total');
  const bySize = summary({
    measures: [{ op: 'sum', column: 'total' }],
    groupBy: [{ column: 'size' }],
  });

  test('follow writes and edits of their formulas, and are not stored', () => {
    const engine = engineWith(
      [
        { amount: 60, units: 2 },
        { amount: 5, units: 1 },
      ],
      [size, total],
    );
    engine.watch('sizes', bySize);
    expect(marksOf(engine.results(CLOCK).get('sizes'))).toEqual([
      ['large', 120],
      ['small', 5],
    ]);

    engine.apply({ put: [[2, { amount: 5, units: 20, total: 1 }]] });
    expect(marksOf(engine.results(CLOCK).get('sizes'))).toEqual([['large', 220]]);
    expect(engine.row(2)).toEqual({ amount: 5, units: 20 });

    engine.setColumns([...COLUMNS, size, { ...total, formula: '[amount]' }]);
    expect(marksOf(engine.results(CLOCK).get('sizes'))).toEqual([['small', 65]]);
  });

  test('a wrong one fails the queries that use it, and is blank in the grid', () => {
    const engine = engineWith([{ amount: 1 }], [size, { ...total, formula: '[gone] * 2' }]);
    expect(engine.query(bySize, CLOCK)).toEqual({
      kind: 'problem',
      cause: 'bad-formula',
      column: 'total',
      message: 'The formula of “TOTAL” is wrong. It uses a column that was deleted.',
    });
    expect(engine.query(rowsQuery({ search: '1' }), CLOCK).rows).toEqual([[1, { amount: 1 }]]);
  });

  test('those that read the clock roll over with no write', () => {
    const columns = [computed('AGE([at], "minutes")', 'age'), computed('[age] >= 30', 'late')];
    const engine = engineWith([{ at: '2026-03-12T14:01:50.000Z' }], columns);
    engine.watch('late', rowsQuery({ filter: { column: 'late', op: 'is', value: true } }));
    engine.watch('count', summary());
    expect(idsOf(engine.results(CLOCK).get('late'))).toEqual([]);

    const next = clockAt('2026-03-12T14:31:00Z');
    expect(engine.nextChangeAt(CLOCK)).toBe(next.now);
    const results = engine.results(next);
    expect([...results.keys()]).toEqual(['late']);
    expect(results.get('late').rows[0][1]).toMatchObject({ age: 30, late: true });
  });
});
