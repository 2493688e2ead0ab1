import { afterAll, expect, test } from 'vitest';
import { AMOUNT, createSales, is, OWNER, STAGE, THIS_MONTH, watchBoard } from '../support/sales.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);

const SUM = { op: 'sum', column: AMOUNT };
const groups = (main) => main?.marks.map(({ key, values }) => [key, ...values]);

async function createRates() {
  const sales = await createSales(team);
  const { won, saveMetric } = sales;
  const lost = await saveMetric({ name: 'Lost', measure: SUM, filter: is(STAGE, 'Lost') });
  const formula = `[${won.id}] / ([${won.id}] + [${lost.id}])`;
  const rate = await saveMetric({ name: 'Win rate', measure: { op: 'formula', formula } });
  return { ...sales, lost, rate };
}

test('a formula is worked out for each group and for the total, never averaged', async () => {
  const { deals, won, lost, rate } = await createRates();
  const table = { measures: [won, lost, rate], groupBy: OWNER, showTarget: false };
  const { main, state, showRange } = await watchBoard(
    team,
    { table: ['table', deals, table] },
    { range: THIS_MONTH },
  );
  await expect
    .poll(() => groups(main('table')))
    .toEqual([
      ['Ana', 900, 100, 0.9],
      ['Bo', 200, 600, 0.25],
    ]);
  expect(main('table').totals[2]).toBeCloseTo(1100 / 1800, 12);
  expect(state('table').config.measures[2]).toMatchObject({
    label: 'Win rate',
    format: { style: 'percent' },
  });

  showRange({ kind: 'previous', unit: 'month' });
  await expect.poll(() => groups(main('table'))).toEqual([['Bo', 3000, null, 1]]);
});

test('changing a metric changes what is made from it, and deleting it is named', async () => {
  const { deals, lost, rate, saveMetric } = await createRates();
  const { main, state } = await watchBoard(team, {
    lost: ['number', deals, { measure: lost }],
    rate: ['number', deals, { measure: rate, range: THIS_MONTH }],
  });
  await expect.poll(() => main('lost')?.totals).toEqual([700]);
  await saveMetric({ id: lost.id, filter: { all: [is(STAGE, 'Lost'), is(OWNER, 'Ana')] } });
  await expect.poll(() => main('lost').totals).toEqual([100]);
  await expect.poll(() => main('rate')?.totals[0]).toBeCloseTo(1100 / 1200, 12);

  await call(team.owner, 'delete_metric', { dataset: deals, metric: lost.id });
  await expect
    .poll(() => state('lost').problem?.message)
    .toBe('This widget uses a metric that was deleted, or that belongs to another dataset.');
  expect(state('rate').problem).toMatchObject({
    message: 'The metric “Win rate” uses a metric that was deleted.',
    metric: rate.id,
  });
});

test('a metric brings its range, and several each keep their own', async () => {
  const { deals, won, saveMetric } = await createSales(team);
  const now = await saveMetric({ name: 'Now', measure: won, range: THIS_MONTH });
  const before = await saveMetric({
    name: 'Before',
    measure: won,
    range: { kind: 'previous', unit: 'month' },
  });
  const net = await saveMetric({
    name: 'Net',
    measure: { op: 'formula', formula: `[${now.id}] - [${before.id}]` },
  });
  const { main } = await watchBoard(team, {
    now: ['number', deals, { measure: now }],
    both: ['table', deals, { measures: [now, before, net], groupBy: OWNER }],
  });
  await expect.poll(() => main('now')?.totals).toEqual([1100]);
  await expect
    .poll(() => groups(main('both')))
    .toEqual([
      ['Ana', 900, null, 900],
      ['Bo', 200, 3000, -2800],
    ]);
});

test('a metric that cannot work is refused with its cause', async () => {
  const { deals, quotas, won, rate, saveMetric } = await createRates();
  const { id: workspace } = await call(team.owner, 'create_workspace', { name: 'Elsewhere' });
  const foreign = await call(team.owner, 'create_dataset', {
    workspace,
    name: 'X',
    columns: [{ name: 'N', type: 'number' }],
  });
  const target = (more) => ({
    id: won.id,
    target: { dataset: quotas, column: 'c4', per: 'month', on: [], ...more },
  });
  for (const [metric, message] of [
    [{ measure: SUM }, 'needs a name'],
    [{ name: 'New' }, 'needs a measure'],
    [{ name: ' won', measure: SUM }, 'already a metric named "Won"'],
    [{ name: 'New', measure: { op: 'sum', column: STAGE } }, 'must be number'],
    [{ name: 'New', measure: SUM, filter: { all: [is('c9', 1)] } }, 'no column "c9"'],
    [{ name: 'New', measure: SUM, dateColumn: AMOUNT }, 'must be date or datetime'],
    [{ name: 'New', measure: { op: 'formula', formula: '[Won]' } }, 'does not have'],
    [{ id: won.id, measure: rate }, 'cycle'],
    [{ id: deals, name: 'Gone' }, 'has been deleted'],
    [{ id: won.id, target: { value: 5 } }, 'needs "per"'],
    [{ id: won.id, target: { value: '5', per: 'month' } }, 'needs a number'],
    [target({ dataset: foreign, column: 'c1' }), 'not in this workspace'],
    [target({ column: 'c1' }), 'must be number'],
    [target({ on: [[AMOUNT, 'c1']] }), 'their types differ'],
  ]) {
    await expect(saveMetric(metric), message).rejects.toThrow(message);
  }
});

test('an input with no range follows the other, and two ranges set against each other stay', async () => {
  const { deals, won, lost, rate, saveMetric } = await createRates();
  await saveMetric({ id: won.id, range: { kind: 'previous', unit: 'month' } });
  const now = await saveMetric({ name: 'Now', measure: won, range: THIS_MONTH });
  const formula = `[${now.id}] - [${won.id}]`;
  const growth = await saveMetric({
    name: 'Growth',
    measure: { op: 'formula', formula },
    range: THIS_MONTH,
  });
  const { main } = await watchBoard(team, {
    rate: ['number', deals, { measure: rate }],
    growth: ['number', deals, { measure: growth, range: THIS_MONTH }],
    lost: ['number', deals, { measure: lost }],
  });
  await expect
    .poll(() => ['rate', 'growth', 'lost'].map((it) => main(it)?.totals[0]))
    .toEqual([1, -1900, 700]);
});
