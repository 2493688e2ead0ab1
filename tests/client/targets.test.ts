import { afterAll, expect, test } from 'vitest';
import {
  AMOUNT,
  CLOSED,
  createSales,
  is,
  OWNER,
  REGION,
  STAGE,
  THIS_MONTH,
  watchBoard,
} from '../support/sales.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);

const edit = (dataset, args) => call(team.owner, 'edit_records', { dataset, ...args });
const ranks = (main) =>
  main?.marks.map(({ key, values, standing }) => [key, values[0], standing?.target]);

async function openSales() {
  const sales = await createSales(team);
  const { deals, won } = sales;
  const board = await watchBoard(
    team,
    {
      total: ['progress', deals, { measure: won, pace: true }],
      reps: ['leaderboard', deals, { measure: won, groupBy: OWNER, rankBy: 'percent' }],
      typed: ['progress', deals, { measure: won, goal: 4000, pace: true }],
    },
    { range: THIS_MONTH },
  );
  const target = () => board.main('total')?.standing?.target;
  await expect.poll(target).toBe(4000);
  return { ...sales, ...board, target };
}

test('a quota counts once, a rep with no deals has zero, and pace goes by working days', async () => {
  const { main, history } = await openSales();
  expect(main('total').totals).toEqual([1100]);
  expect(main('total').standing).toMatchObject({
    percent: 0.275,
    difference: -2900,
    pace: expect.closeTo(0.605, 9),
    verdict: { label: 'Behind pace' },
  });
  await expect
    .poll(() => ranks(main('reps')))
    .toEqual([
      ['Ana', 900, 1100],
      ['Bo', 200, 2200],
      ['Cy', 0, 700],
    ]);
  expect(main('reps').marks[0].standing.verdict).toMatchObject({
    label: 'On pace',
    pace: { expected: 500 },
  });
  const drawn = history.total.filter(({ status }) => status === 'ready');
  expect(drawn.map(({ results }) => results.main.standing?.target)).not.toContain(undefined);
});

test('a filter narrows the target with the actual, and takes a typed goal’s verdict away', async () => {
  const { deals, main, state, target, filterBy } = await openSales();
  filterBy(deals, is(REGION, 'North'));
  await expect.poll(target).toBe(1100);
  expect(main('total').standing.verdict.label).toBe('On pace');
  await expect.poll(() => state('typed').doubt?.note).toBe('No goal under this filter');
  expect(state('typed').config.goal).toBeUndefined();

  filterBy(deals, { column: AMOUNT, op: 'gte', value: 450 });
  await expect.poll(() => main('total').totals).toEqual([500]);
  expect(target()).toBeUndefined();
  expect(state('total').doubt.detail).toContain('is not set by Amount');

  filterBy(deals, is(STAGE, 'Won'));
  await expect.poll(target).toBe(4000);
});

test('a range takes its share of each period, and next month needs no edit', async () => {
  const { quotas, main, state, target, showRange, setTime } = await openSales();
  // Five of February's 20 working days, and five of March's 22.
  showRange({ kind: 'between', from: '2026-02-23', to: '2026-03-08' });
  await expect.poll(target).toBeCloseTo(750 + (4000 * 5) / 22, 6);

  showRange(THIS_MONTH);
  setTime('2026-04-01T09:00Z');
  await expect.poll(() => state('total').doubt?.note).toBe('No target for Apr 2026');
  expect(main('total').standing).toBeUndefined();
  await edit(quotas, { rows: [{ c1: 'Ana', c2: 'North', c3: '2026-04-01', c4: 1200 }] });
  await expect.poll(() => ranks(main('reps'))).toEqual([['Ana', 0, 1200]]);
});

test('an edited quota moves the board, and a duplicate or deleted one is named', async () => {
  const { quotas, main, state, target } = await openSales();
  await edit(quotas, { rows: [{ id: 2, c4: 200 }] });
  await expect.poll(target).toBe(2000);
  await expect.poll(() => ranks(main('reps'))[0]).toEqual(['Bo', 200, 200]);

  const { ids } = await edit(quotas, {
    rows: [{ c1: 'BO', c2: 'South', c3: '2026-03-01', c4: 300 }],
  });
  await expect.poll(target).toBeUndefined();
  expect(state('total').doubt).toMatchObject({
    detail: '“Quotas” has a row twice for BO, South in Mar 2026. Remove one of them.',
    remedy: { dataset: quotas },
  });
  await edit(quotas, { remove: ids });
  await expect.poll(target).toBe(2000);

  await call(team.owner, 'change_columns', {
    dataset: quotas,
    changes: [{ id: 'c4', removed: true }],
  });
  await expect
    .poll(() => state('total').doubt?.detail)
    .toContain('column has been deleted from “Quotas”');
  await call(team.owner, 'delete_dataset', { dataset: quotas });
  await expect
    .poll(() => state('total').doubt?.detail)
    .toContain('held this target has been deleted');
  expect(main('total')).toMatchObject({ totals: [1100], isUnjudged: true });
});

test('euros are not set against dollars', async () => {
  const { deals, quotas, state, target } = await openSales();
  for (const [dataset, currency] of [
    [deals, '$'],
    [quotas, '€'],
  ]) {
    const changes = [{ id: 'c4', format: { style: 'currency', currency } }];
    await call(team.owner, 'change_columns', { dataset, changes });
  }
  await expect
    .poll(() => state('total').doubt?.detail)
    .toBe('This metric is in $, but “Quota” in “Quotas” is in €.');
  expect(target()).toBeUndefined();
});

test('a pace line rests at weekends, and months each have their own target', async () => {
  const { deals, won } = await createSales(team);
  const chart = { measures: [won], groupBy: CLOSED };
  const { main } = await watchBoard(team, {
    pace: [
      'line',
      deals,
      { ...chart, unit: 'day', range: THIS_MONTH, cumulative: true, pace: true },
    ],
    months: ['bar', deals, { ...chart, unit: 'month' }],
  });
  await expect
    .poll(() => ranks(main('months')))
    .toEqual([
      ['2026-02-01', 3000, 3000],
      ['2026-03-01', 1100, 4000],
    ]);
  await expect.poll(() => main('pace')?.marks.length).toBe(31);
  const days = main('pace').marks.map(({ standing }) => Math.round((standing.target * 22) / 4000));
  expect(days.slice(0, 9)).toEqual([0, 1, 2, 3, 4, 5, 5, 5, 6]);
  expect(days.at(-1)).toBe(22);
});

test('a number as a target adds up for a total, and holds for any part of a rate', async () => {
  const { deals, saveMetric } = await createSales(team);
  const count = await saveMetric({
    name: 'Deals',
    measure: { op: 'count' },
    target: { value: 4, per: 'month' },
  });
  const size = await saveMetric({
    name: 'Size',
    measure: { op: 'mean', column: AMOUNT },
    target: { value: 400, per: 'month' },
  });
  const { main } = await watchBoard(
    team,
    {
      count: ['number', deals, { measure: count }],
      sizes: ['table', deals, { measures: [size], groupBy: OWNER }],
    },
    { range: { kind: 'this', unit: 'quarter' } },
  );
  await expect.poll(() => main('count')?.standing).toMatchObject({ target: 12, percent: 0.5 });
  await expect
    .poll(() =>
      main('sizes')?.marks.map(({ key, standing }) => [
        key,
        standing.target,
        standing.verdict.label,
      ]),
    )
    .toEqual([
      ['Bo', 400, 'On target'],
      ['Ana', 400, 'Below target'],
    ]);
});

test('“Other” keeps its rates and its comparison, and a rep who stopped selling is down by all', async () => {
  const { deals, won } = await createSales(team);
  await edit(deals, { rows: [{ c1: 'Cy', c2: 'South', c3: 'Won', c4: 50, c5: '2026-02-03' }] });
  const table = { groupBy: OWNER, compareWith: 'period', top: 1 };
  const { main } = await watchBoard(
    team,
    {
      sums: ['table', deals, { ...table, measures: [won], rankBy: 'percent' }],
      rates: ['table', deals, { ...table, measures: [won, { op: 'mean', column: AMOUNT }] }],
      all: ['table', deals, { ...table, measures: [won], top: null }],
    },
    { range: THIS_MONTH },
  );
  const last = (title) => main(title)?.marks.at(-1);
  await expect
    .poll(() => last('sums'))
    .toMatchObject({
      other: true,
      values: [200],
      standing: { target: 2900 },
      comparison: { current: [200], previous: [50] },
    });
  await expect
    .poll(() => last('rates'))
    .toMatchObject({ other: true, values: [200, 400], standing: { target: 2900 } });
  await expect
    .poll(() => last('all'))
    .toMatchObject({ key: 'Cy', values: [0], comparison: { current: [0], previous: [50] } });
});

test('days off have no verdict, a finished month ranks by pace, and a blank quota is named', async () => {
  const { quotas, main, state, target, showRange } = await openSales();
  showRange({ kind: 'between', from: '2026-03-07', to: '2026-03-08' });
  await expect.poll(target).toBe(0);
  expect(main('total').standing.verdict).toBeUndefined();

  showRange({ kind: 'previous', unit: 'month' });
  await expect
    .poll(() => main('reps')?.marks.map(({ standing }) => standing.pace))
    .toEqual([1.5, 0]);

  await edit(quotas, { rows: [{ id: 5, c4: null }] });
  await expect.poll(() => state('total').doubt?.note).toBe('Some targets are blank, and left out');
});

test('a filter on the quotas reaches the deals by the columns that match them', async () => {
  const { quotas, main, target, filterBy } = await openSales();
  filterBy(quotas, is('c1', 'ana '));
  await expect.poll(target).toBe(1100);
  expect(main('total').totals).toEqual([900]);
});
