import { describe, expect, test, vi } from 'vitest';
import { obstacleTo } from '../../../src/app/imports/preview/obstacles.ts';
import { Review } from '../../../src/app/imports/review/review.ts';
import { firstState, isBusy, nextState } from '../../../src/app/imports/review/states.ts';
import { ImportHost } from '../../../src/app/imports/worker/import-host.ts';
import { buffersOf } from '../../../src/engine/dataset-engine.ts';
import { datasetOf } from '../../support/widgets.ts';

describe('the states', () => {
  const table = { rowCount: 1 };
  const fault = { code: 'empty' };
  const after = (...events) => events.reduce(nextState, firstState('Stock', { nearby: [] }));
  const aimed = { type: 'aimed', datasetId: 'stock' };
  const matched = { type: 'matched', choices: { mode: 'merge' }, isRemembered: false };
  const read = { type: 'read', outcome: { table } };
  const refused = { type: 'read', outcome: { fault } };
  const compared = { type: 'compared', comparison: {} };
  const chose = { type: 'chose', choices: { mode: 'mirror' } };
  const submitted = { type: 'submitted' };
  const toReviewed = [aimed, matched, read, compared];

  test.each([
    ['a new dataset needs no comparison', [{ type: 'aimed' }, matched, read], { step: 'reviewed' }],
    ['an update does', [aimed, matched, read], { step: 'comparing', table }],
    [
      'a choice leaves the findings on show',
      [...toReviewed, chose],
      { step: 'reading', table, comparison: {}, choices: { mode: 'mirror' } },
    ],
    ['a bad option leaves the table', [...toReviewed, chose, refused], { table, fault }],
    [
      'a changed dataset is read for',
      [...toReviewed, { type: 'datasetChanged' }],
      { step: 'reading' },
    ],
    ['a busy review cannot be submitted', [...toReviewed, chose, submitted], { step: 'reading' }],
    [
      'choices are fixed during the import',
      [...toReviewed, submitted, chose],
      { step: 'importing', choices: { mode: 'merge' } },
    ],
    [
      'a failed import keeps its cause in view',
      [...toReviewed, submitted, { type: 'importFailed', error: 'Full' }, read, compared],
      { step: 'reviewed', importError: 'Full' },
    ],
    [
      'a failed match keeps no choices from the dataset before',
      [...toReviewed, chose, { type: 'aimed', datasetId: 'bins' }, { type: 'workFailed' }],
      { step: 'failed', choices: { mode: 'append', datasetId: 'bins' } },
    ],
    [
      'another destination keeps only the name',
      [...toReviewed, { type: 'renamed', name: 'Bins' }, aimed, { ...matched, choices: {} }],
      { choices: { name: 'Bins', mode: 'append', datasetId: 'stock' } },
    ],
  ])('%s', (_, events, state) => {
    expect(after(...events)).toMatchObject(state);
  });

  test.each([
    ['another destination', [aimed]],
    ['a bad option', [chose, refused]],
    ['failed work', [chose, { type: 'workFailed', error: 'Lost' }]],
  ])('%s drops the comparison', (_, events) => {
    expect(after(...toReviewed, ...events).comparison).toBeUndefined();
  });
});

/** A review of a file, with the real reader, in a workspace that has one dataset. */
function reviewOf(text) {
  const { columns, engine } = datasetOf(
    [
      ['Code', 'text'],
      ['Stock', 'number'],
    ],
    [
      ['gone', 0],
      ['a', 1],
      ['b', 1],
    ],
  );
  // The new row takes the first one's place in memory, but is still the last.
  engine.apply({ remove: [1], put: [[4, { c1: 'c', c2: 3 }]] });
  const datasets = new Map([
    ['stock', { id: 'stock', updated_at: '2026-03-01', generation: 1, columns, key_columns: [] }],
  ]);
  const host = new ImportHost();
  const sendRows = vi.fn(async () => {
    const snapshot = engine.snapshot();
    host.setStoredRows(structuredClone(snapshot, { transfer: buffersOf(snapshot) }));
    return datasets.get('stock');
  });
  const review = new Review(
    [new File([text], 'stock.csv')],
    { nearby: [] },
    { ask: async (question) => question(host) },
    { datasets: () => datasets, imports: () => [], timeZone: () => 'UTC', sendRows },
  );
  async function settled() {
    await vi.waitUntil(() => !isBusy(review.state), { interval: 1, timeout: 20_000 });
    return review.state;
  }
  return { review, settled, host, engine, datasets, sendRows };
}

const UPDATE = 'Code,Stock\na,5\nd,1\n';

test('a file finds its dataset and a key, from one snapshot of the rows', async () => {
  const { review, settled, sendRows } = reviewOf(UPDATE);
  const { choices, table, comparison } = await settled();
  expect(choices).toMatchObject({ datasetId: 'stock', mode: 'merge', key: ['c1'] });
  expect(table.effect).toBeUndefined();
  expect(comparison.diff).toMatchObject({ added: { count: 1 }, changed: { count: 1 }, kept: 2 });

  review.choose({ mode: 'mirror' });
  const { removed } = (await settled()).comparison.diff;
  expect(removed.examples.map(({ c1 }) => c1)).toEqual(['b', 'c']);
  expect(sendRows).toHaveBeenCalledOnce();
});

test('an answer to an earlier choice is never shown as the answer to the last', async () => {
  const { review, settled, host } = reviewOf(UPDATE);
  await settled();
  const diff = host.diff.bind(host);
  vi.spyOn(host, 'diff').mockImplementationOnce((...question) => {
    review.choose({ mode: 'merge' });
    return diff(...question);
  });
  review.choose({ mode: 'mirror' });
  expect((await settled()).comparison.diff).toMatchObject({ removed: { count: 0 }, kept: 2 });
});

test('only the effect of the person’s own options is reported', async () => {
  const { review, settled } = reviewOf(UPDATE);
  await settled();
  review.chooseForColumn({ source: 'Stock', omit: true });
  expect((await settled()).table.effect.columnsLost).toEqual(['Stock']);

  review.send({ type: 'aimed', datasetId: undefined });
  const { table } = await settled();
  expect(table.columns).toHaveLength(2);
  expect(table.effect).toBeUndefined();
});

test('what others write meanwhile is compared afresh, without holding the review up', async () => {
  const { review, settled, engine, datasets, sendRows } = reviewOf(UPDATE);
  await settled();
  await review.checkRows('2026-03-01');
  expect(sendRows).toHaveBeenCalledOnce();

  engine.apply({ put: [[5, { c1: 'd', c2: 1 }]] });
  datasets.set('stock', { ...datasets.get('stock'), updated_at: '2026-03-02' });
  const checking = review.checkRows('2026-03-02');
  expect(review.state.step).toBe('reviewed');
  await checking;
  expect(review.state.comparison).toMatchObject({
    isRevised: true,
    diff: { unchanged: 1 },
    shown: { updated_at: '2026-03-02', last_id: 5, counts: { added: 0, changed: 1, removed: 0 } },
  });
});

describe('Import, pressed while a colleague’s change to the dataset is checked', () => {
  async function pressedAfter(change) {
    const { review, settled, datasets, engine } = reviewOf(UPDATE);
    await settled();
    datasets.set('stock', { ...datasets.get('stock'), key_columns: ['c1'] });
    review.checkDataset();
    expect(review.state).toMatchObject({ step: 'reading', isRechecking: true });
    const isSubmitted = review.submit();
    change({ review, engine });
    return [await isSubmitted, review.state.comparison.isRevised];
  }

  test('goes ahead if the file would do the same', async () => {
    expect(await pressedAfter(() => {})).toEqual([true, false]);
  });

  test('waits, and says why, if it would do something else', async () => {
    const put = [[5, { c1: 'd', c2: 1 }]];
    expect(await pressedAfter(({ engine }) => engine.apply({ put }))).toEqual([false, true]);
  });

  test('is taken back by a choice', async () => {
    const [isSubmitted] = await pressedAfter(({ review }) => review.choose({ mode: 'append' }));
    expect(isSubmitted).toBe(false);
  });

  test('goes ahead if a second change comes just as the first has been checked', async () => {
    const { review, settled } = reviewOf(UPDATE);
    await settled();
    review.send({ type: 'datasetChanged' });
    void review.rested().then(() => review.send({ type: 'datasetChanged' }));
    expect(await review.submit()).toBe(true);
    expect(review.state.step).toBe('importing');
  });
});

test('Import, pressed just before a colleague’s change is noticed, goes ahead once', async () => {
  const { review, settled } = reviewOf(UPDATE);
  await settled();
  const presses = [review.submit(), review.submit()];
  review.send({ type: 'datasetChanged' });
  expect(await Promise.all(presses)).toEqual([true, false]);
  expect(review.state.step).toBe('importing');
});

test('a rename that the values leave open holds the import back', async () => {
  const { review, settled } = reviewOf('Code,Price\na,5\nb,7\n');
  const state = await settled();
  expect(state.choices).toMatchObject({
    guessed: [],
    possibleRenames: [{ source: 'Price', column: 'c2' }],
  });
  expect(obstacleTo(state, review.dataset)).toBe('Answer the question above first.');
});

test('rows that fail to load say so, and can be tried again', async () => {
  const { review, settled, sendRows } = reviewOf(UPDATE);
  sendRows.mockRejectedValueOnce(new Error('Offline'));
  expect(await settled()).toMatchObject({ step: 'failed', error: 'Offline' });

  review.send({ type: 'aimed', datasetId: 'stock' });
  expect(await settled()).toMatchObject({ step: 'reviewed', choices: { key: ['c1'] } });
});

test('an unreadable file names its fault', async () => {
  expect(await reviewOf('').settled()).toMatchObject({
    step: 'unreadable',
    fault: { code: 'empty' },
  });
});
