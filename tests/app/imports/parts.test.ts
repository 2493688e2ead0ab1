import { expect, test, vi } from 'vitest';
import { obstacleTo } from '../../../src/app/imports/preview/obstacles.ts';
import { Review } from '../../../src/app/imports/review/review.ts';
import { isBusy } from '../../../src/app/imports/review/states.ts';
import { countsOf, mayBeAnotherPart } from '../../../src/app/imports/worker/diff.ts';
import { ImportHost } from '../../../src/app/imports/worker/import-host.ts';
import { newPartNameIn, partNamedIn } from '../../../src/app/parts/part-guesses.ts';
import { csvOf, LOOK_ALIKES, ORDER_COLUMNS, ordersOf } from '../../support/depots.ts';
import { datasetOf } from '../../support/widgets.ts';

/** A review of a file for a dataset with six orders each of Lyon and Paris. */
function reviewOf(name, text) {
  const { columns, engine } = datasetOf(
    [...Object.entries(ORDER_COLUMNS), ['Depot', 'text']],
    ['Lyon', 'Paris'].flatMap((depot, number) => ordersOf(number, 6).map((row) => [...row, depot])),
  );
  const dataset = {
    id: 'orders',
    columns,
    key_columns: [],
    part_column: 'c5',
    parts: { Lyon: {}, Paris: {} },
  };
  const host = new ImportHost();
  const review = new Review(
    [new File([text], name)],
    { nearby: [] },
    { ask: async (question) => question(host) },
    {
      datasets: () => new Map([['orders', dataset]]),
      imports: () => [],
      timeZone: () => 'UTC',
      sendRows: async () => (host.setStoredRows(engine.snapshot()), dataset),
    },
  );
  async function settled() {
    await vi.waitUntil(() => !isBusy(review.state), { interval: 1, timeout: 20_000 });
    const { choices, comparison } = review.state;
    const { diff } = comparison;
    return { choices, diff, counts: countsOf(diff), obstacle: obstacleTo(review.state, dataset) };
  }
  return { review, settled };
}

test('a file is for the part in its name, and is compared with that part and its own dates', async () => {
  const [, second, , fourth] = ordersOf(1, 6);
  const { review, settled } = reviewOf('PARIS_w10.csv', csvOf([second, fourth]));
  expect(await settled()).toMatchObject({
    choices: { part: 'Paris', mode: 'merge', key: ['c1'] },
    diff: { unchanged: 2, kept: 4, ownRows: 6 },
    obstacle: undefined,
  });
  review.choose({ mode: 'mirror' });
  expect((await settled()).counts).toEqual({ added: 0, changed: 0, removed: 4 });
  review.choose({ span: 'c2' });
  expect((await settled()).counts).toEqual({ added: 0, changed: 0, removed: 1 });
});

test('a file that does not say its part waits to be told', async () => {
  const { review, settled } = reviewOf('week 10.csv', csvOf(ordersOf(2, 3)));
  expect((await settled()).obstacle).toBe('Say which Depot this file is for.');
  review.send({ type: 'chosePart', part: 'Nice' });
  expect(await settled()).toMatchObject({
    counts: { added: 3, changed: 0, removed: 0 },
    obstacle: undefined,
  });
});

test('its rows count for more than its name, and may not contradict a choice', async () => {
  const { review, settled } = reviewOf(
    'lyon.csv',
    'Order,Date,Amount,Depot\nA-1,2026-03-02,5,Paris\n',
  );
  expect((await settled()).diff.reach.parts).toEqual(['Paris']);
  review.send({ type: 'chosePart', part: 'lyon' });
  expect((await settled()).obstacle).toBe('This is for Lyon, but 1 row has another Depot.');
});

test('rows that spell their part in another case are compared with that part', async () => {
  const { review, settled } = reviewOf(
    'a.csv',
    'Order,Date,Amount,Depot\nA-1,2026-03-02,5,PARIS\n',
  );
  expect((await settled()).diff.reach.parts).toEqual(['Paris']);
  review.choose({ mode: 'mirror', key: ['c1'] });
  expect((await settled()).counts).toEqual({ added: 0, changed: 1, removed: 5 });
});

test.each(LOOK_ALIKES)('the warning, for %s', async (_, orders, isWarned) => {
  const { review, settled } = reviewOf('lyon.csv', csvOf(orders));
  await settled();
  review.choose({ mode: 'merge', key: ['c1'] });
  expect(mayBeAnotherPart((await settled()).diff)).toBe(isWarned);
});

test.each([
  ['orders-lyon-2026-03.xlsx', 'Lyon'],
  ['LyonSud_w3.csv', 'Lyon Sud'],
  ['saint etienne.csv', 'Saint-Étienne'],
  ['store 12.csv', '12'],
  ['week 12.csv', undefined],
  ['lyonnais.csv', undefined],
  ['lyon and paris.csv', undefined],
])('%s is named after %s', (name, part) => {
  expect(partNamedIn(name, ['Lyon', 'Lyon Sud', 'Paris', 'Saint-Étienne', '12'], 'Store')).toBe(
    part,
  );
});

test('a new part is offered what only its file’s name has', () => {
  expect(newPartNameIn('sales_le-havre_week 11 final.csv', ['Orders', 'sales_lyon_w10.csv'])).toBe(
    'Le Havre',
  );
});
