import { expect, test, vi } from 'vitest';
import { Review } from '../../../src/app/imports/review/review.ts';
import { isBusy } from '../../../src/app/imports/review/states.ts';
import { ImportHost } from '../../../src/app/imports/worker/import-host.ts';
import { sheetOf, workbookOf } from '../../formats/workbooks.ts';
import { datasetOf } from '../../support/widgets.ts';

const WIDE = 'Item,2024,2025,2026\nRent,5,6,7\nFuel,1,2,4\n';

/** Reviews files beside one dataset, with columns as `Name:type`, and its last import's settings. */
function reviewOf(files, { header = 'Other:text', settings, landing } = {}) {
  const specs = header.split(',').map((it) => it.split(':'));
  const { columns, engine } = datasetOf(specs, []);
  const dataset = { id: 'old', name: 'Old', generation: 1, columns, key_columns: [] };
  const last = { dataset_id: 'old', status: 'committed', settings: { matches: [], ...settings } };
  const host = new ImportHost();
  const review = new Review(
    Object.entries(files).map(([name, text]) => new File([text], name)),
    { nearby: [], ...landing },
    { ask: async (question) => question(host) },
    {
      datasets: () => new Map([['old', dataset]]),
      imports: () => [last],
      timeZone: () => 'UTC',
      sendRows: async () => host.setStoredRows(engine.snapshot()),
    },
  );
  async function settled() {
    await vi.waitUntil(() => !isBusy(review.state), { interval: 1, timeout: 20_000 });
    const { table, choices } = review.state;
    return { into: choices.datasetId, header: table.columns.map(({ name }) => name).join() };
  }
  return { review, settled };
}

test('an evident offer is ticked, and stays unticked once it is turned down', async () => {
  const { review, settled } = reviewOf({ 'plan.csv': WIDE });
  expect(await settled()).toEqual({ header: 'Item,Period,Value' });
  expect(review.state.table.effect).toBeUndefined();
  review.chooseOptions({ unpivot: false });
  expect(await settled()).toEqual({ header: 'Item,2024,2025,2026' });
});

test.each([
  ['Item:text,Period:date,Value:number', { into: 'old', header: 'Item,Period,Value' }],
  ['Item:text,2024:number,2025:number,2026:number', { into: 'old', header: 'Item,2024,2025,2026' }],
  ['Country:text,Period:date,Value:number', { header: 'Item,Period,Value' }],
])('a wide file beside a dataset of %s', async (header, outcome) => {
  expect(await reviewOf({ 'plan.csv': WIDE }, { header }).settled()).toEqual(outcome);
});

test('files are stacked as last time, or else left for previews of their own', async () => {
  const files = { 'a.csv': 'Shop,Sales\nA,1\n', 'b.csv': 'Shop,Sales\nB,2\n' };
  const header = 'File:text,Shop:text,Sales:number';
  const settings = { options: {}, several: { files: 'stacked' } };
  const { review, settled } = reviewOf(files, { header, settings });
  expect(await settled()).toEqual({ into: 'old', header: 'File,Shop,Sales' });
  expect([review.state.table.rowCount, review.releaseOthers()]).toEqual([2, []]);

  review.choose({ several: {} });
  await settled();
  expect(review.state.table.rowCount).toBe(1);
  expect(review.releaseOthers().map(({ name }) => name)).toEqual(['b.csv']);
  expect(review.releaseOthers()).toEqual([]);
});

test.each([
  ['fewer titles', 'Shop,Sales\nA,1\nB,2\nC,3\n'],
  ['more titles', 'Report\nWeek 2\nDraft\nShop,Sales\nA,1\nB,2\nC,3\n'],
  ['a table above it', 'Day,Users\n2025-03-01,4\n2025-03-02,5\n\nShop,Sales\nA,1\nB,2\nC,3\n'],
])('a header that was chosen is found again by its names, with %s', async (_, text) => {
  const matches = ['Shop', 'Sales'].map((source, at) => ({ source, column: `c${at + 1}` }));
  const { review, settled } = reviewOf(
    { 'a.csv': text },
    {
      header: 'Shop:text,Sales:number',
      settings: { options: { headerRow: 3 }, matches },
      landing: { chosen: 'old' },
    },
  );
  expect(await settled()).toEqual({ into: 'old', header: 'Shop,Sales' });
  expect(review.state.table.rowCount).toBe(3);
});

test('a new sheet joins the stack, and one that was unticked stays out', async () => {
  const sheet = sheetOf([
    ['Shop', 'Sales'],
    ['A', 1],
  ]);
  const book = await workbookOf({ Feb: sheet, Mar: sheet, Summary: sheet });
  const { review, settled } = reviewOf(
    { 'a.xlsx': book },
    {
      header: 'Sheet:text,Shop:text,Sales:number',
      settings: { options: { sheets: ['Jan', 'Feb'] }, several: { stackedSheetsBut: ['Summary'] } },
      landing: { chosen: 'old' },
    },
  );
  await settled();
  expect(review.state.table.firstRows.map(({ cells }) => cells[0])).toEqual(['Feb', 'Mar']);
});

test('a file that comes alone to stacked ones is named in its rows too', async () => {
  const header = 'File:text,Shop:text,Sales:number';
  const settings = { options: {}, several: { files: 'stacked' } };
  const { review, settled } = reviewOf({ 'c.csv': 'Shop,Sales\nC,3\n' }, { header, settings });
  expect(await settled()).toEqual({ into: 'old', header: 'File,Shop,Sales' });
  expect(review.state.table.firstRows[0].cells).toEqual(['c', 'C', 3]);
});

test.each([
  ['old.csv', 'old'],
  ['another.csv', undefined],
])('%s, following a like file, goes only to a dataset of its own name', async (name, into) => {
  const beside = { header: 'Shop:text,Sales:number', landing: { follows: {} } };
  expect((await reviewOf({ [name]: 'Shop,Sales\nA,1\n' }, beside).settled()).into).toBe(into);
});
