import { PGlite } from '@electric-sql/pglite';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { EXACT_DIGITS } from '../../src/model/decimal.ts';
import { quotient } from './oracle-sql.ts';
import { CLOCK, COUNT, engineWith, marksOf, rowsQuery, SUM, summary } from './orders.ts';

/** For a longer search: `ENGINE_RUNS=2000 ENGINE_SEED=7 npx vitest run tests/engine/decimal`. */
const numRuns = Number(process.env.ENGINE_RUNS ?? 80);
const seed = Number(process.env.ENGINE_SEED ?? 1);

const db = new PGlite();
afterAll(() => db.close());

/** Each column's digits before and after the point. */
const SIZES = { price: [4, 2], paid: [4, 2], weight: [2, 3], rate: [0, 4], balance: [11, 2] };
const COLUMNS = [
  { id: 'team', name: 'team', type: 'text' },
  ...Object.keys(SIZES).map((id) => ({ id, name: id, type: 'number' })),
];

// A term is a formula, the same in SQL, and the most digits that it has before and after the point.
const term = (formula, sql, whole, places) => ({ formula, sql, whole, places });
const fits = ({ whole, places }) => whole + places <= EXACT_DIGITS;
const aligned = (a, b) => [Math.max(a.whole, b.whole) + 1, Math.max(a.places, b.places)];
const infix = (sign, size) => (a, b) =>
  term(`(${a.formula} ${sign} ${b.formula})`, `(${a.sql} ${sign} ${b.sql})`, ...size(a, b));
const toWhole = (name) => (a) => term(`${name}(${a.formula})`, `${name}(${a.sql})`, a.whole + 1, 0);
const rounded = (places) => (a) =>
  term(`ROUND(${a.formula}, ${places})`, `round(${a.sql}, ${places})`, a.whole + 1, Math.max(places, 0)); // prettier-ignore

const OPERATIONS = [
  infix('+', aligned),
  infix('-', aligned),
  infix('*', (a, b) => [a.whole + b.whole, a.places + b.places]),
  toWhole('FLOOR'),
  toWhole('CEILING'),
  ...[-1, 0, 1, 2].map(rounded),
  (a) => term(`(${a.formula} ^ 2)`, `(${a.sql} * ${a.sql})`, a.whole * 2, a.places * 2),
  (a, b) =>
    term(
      `MOD(${a.formula}, ${b.formula})`,
      `(${a.sql} - ${b.sql} * floor(${quotient(a.sql, b.sql)}))`,
      ...aligned(a, b),
    ),
  (a, b) =>
    rounded(2)(term(`${a.formula} / ${b.formula}`, quotient(a.sql, b.sql), a.whole + b.places + b.whole + a.places)), // prettier-ignore
  (a, b) =>
    term(
      `IF(${a.formula} >= ${b.formula}, 0.1, 0.2)`,
      `(case when ${a.sql} >= ${b.sql} then 0.1 else 0.2 end)`,
      0,
      1,
    ),
];

const leaf = fc.constantFrom(
  ...Object.entries(SIZES).map(([id, size]) => term(`[${id}]`, id, ...size)),
  term('100', '100.0', 3, 0),
  term('0.05', '0.05', 0, 2),
  term('1.1%', '0.011', 0, 3),
);
const over = (part) =>
  fc
    .tuple(fc.constantFrom(...OPERATIONS), part, part)
    .map(([operation, a, b]) => operation(a, b))
    .filter(fits);
const terms = over(fc.oneof(leaf, over(fc.oneof(leaf, over(leaf)))));

/** Round numbers, which meet in ties and cancel out, as often as any others. */
const cellOf = ([whole, places]) =>
  fc
    .oneof(
      fc.noBias(fc.bigInt(1n - 10n ** BigInt(whole + places), 10n ** BigInt(whole + places) - 1n)),
      fc.integer({ min: -20, max: 20 }).map((it) => it * 5),
    )
    .map((digits) => Number(`${digits}e-${places}`));
const row = fc.record({
  team: fc.constantFrom('a', 'b', 'c'),
  ...Object.fromEntries(Object.entries(SIZES).map(([id, size]) => [id, cellOf(size)])),
});
const ROW_COUNT = 90;

async function compare({ formula, sql, whole, places }, rows) {
  const engine = new DatasetEngine([...COLUMNS, { id: 'f', name: 'f', type: 'number', formula }]);
  engine.apply({ put: rows.map((cells, index) => [index + 1, cells]) });
  const types = Object.keys(SIZES).map((id) => `${id} numeric`);
  const select = async (text) => {
    const { rows: found } = await db.query(
      `with t as (select *, ${sql} f from rows from (
        json_to_recordset($1) as (team text, ${types.join()})) with ordinality)
      select json_build_array${text}`,
      [rows],
    );
    return found.map((it) => it.json_build_array);
  };

  const cells = engine.query(rowsQuery(), CLOCK).rows.map(([, { f = null }]) => [f]);
  expect(cells, formula).toEqual(await select('(f) from t order by ordinality'));

  const [[value]] = cells;
  const filter = { column: 'f', op: 'gte', value };
  const groups = engine.query(summary({ filter, groupBy: [{ column: 'f' }] }), CLOCK);
  expect(marksOf(groups), formula).toEqual(
    await select(`(f, count(*)) from t where f >= ${value} group by f order by f`),
  );

  // A sum has up to two digits more than its terms.
  if (!fits({ whole: whole + 2, places: Math.max(places, 2) }) || places > 9) return;
  const measures = ['sum', 'mean', 'ratio', 'median'].map((op) => ({
    op,
    column: 'f',
    per: 'paid',
  }));
  const byTeam = engine.query(summary({ measures, groupBy: [{ column: 'team' }] }), CLOCK);
  const middle = (order) => `percentile_disc(0.5) within group (order by f ${order})`;
  expect(marksOf(byTeam), formula).toEqual(
    await select(`(team, sum(f), ${quotient('sum(f)', 'count(f)')},
      ${quotient('sum(f)', 'sum(paid)')}, (${middle('asc')} + ${middle('desc')}) * 0.5)
      from t group by team order by team`),
  );
}

test(
  'formulas, filters, groups and measures equal those of numeric',
  { timeout: numRuns * 500 },
  () => {
    const rows = fc.array(row, { minLength: ROW_COUNT, maxLength: ROW_COUNT });
    return fc.assert(fc.asyncProperty(terms, rows, compare), { seed, numRuns, endOnFailure: true });
  },
);

const cents = (count, digits) =>
  fc.sample(fc.noBias(fc.integer({ min: 1, max: 10 ** digits })), { seed: digits, numRuns: count });
const flag = (formula) => [{ id: 'f', name: 'F', type: 'boolean', formula }];
const HOLDS = { measures: [COUNT], filter: { column: 'f', op: 'is', value: true } };

test.each([
  '[amount] / [units] * [units] = [amount]',
  '[amount] / 3 + [amount] / 3 + [amount] / 3 = [amount]',
  '[amount] / 1.19 + [amount] / 1.19 * 19% = [amount]',
])('a quotient with no end comes back whole: %s', (formula) => {
  const divisors = cents(2000, 4);
  const rows = cents(2000, 9).map((it, at) => ({ amount: it / 100, units: divisors[at] / 100 }));
  expect(engineWith(rows, flag(formula)).query(summary(HOLDS), CLOCK).totals).toEqual([2000]);
});

test('a ledger that balances sums to zero, however long it is and however it came about', () => {
  const credits = cents(30_000, 8).map((it, index) => it * (index % 50 === 0 ? 1000 : 1));
  const debit = credits.reduce((sum, it) => sum + it);
  const engine = engineWith(credits.map((it) => ({ amount: it / 100 })));
  engine.watch('sum', summary({ measures: [SUM] }));
  expect(engine.results(CLOCK).get('sum').totals).toEqual([debit / 100]);

  engine.apply({ put: [[30_001, { amount: -debit / 100 }]] });
  expect(engine.results(CLOCK).get('sum').totals).toEqual([0]);
  engine.apply({ remove: [2] });
  expect(engine.results(CLOCK).get('sum').totals).toEqual([-credits[1] / 100]);
});

test('a percentile that falls on a row is that row’s value', () => {
  const engine = engineWith(Array.from({ length: 101 }, (_, index) => ({ amount: index / 10 })));
  const measures = [7, 29, 99.9].map((percent) => ({
    op: 'percentile',
    column: 'amount',
    percent,
  }));
  expect(engine.query(summary({ measures }), CLOCK).totals).toEqual([0.7, 2.9, 9.99]);
});
