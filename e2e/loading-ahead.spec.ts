import type { Page } from '@playwright/test';
import { call } from '../tests/support/team.ts';
import { connectionOf } from './support/accounts.ts';
import { figure } from './support/boards.ts';
import { cachedDatasets, fileOf, importButton, pick, uploads } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';
import { cell } from './support/grid.ts';

const ROWS = 12_000;

test.use({ hasRunner: false });

function pagesReadBy(page: Page) {
  const requests: unknown[] = [];
  page.on('request', (it) => it.url().endsWith('/read_records') && requests.push(it));
  return () => requests.length;
}

test('a colleague on the home page loads a dataset during its import, and nobody else does', async ({
  team,
  openAs,
}) => {
  const colleague = await team.invite('Ben');
  // As a tab that was closed midway leaves it.
  const draft = { workspace: team.workspace, name: 'Abandoned', draft: true };
  await call(team.owner, 'begin_import', {
    dataset: await call(team.owner, 'create_dataset', draft),
    import: '00000000-0000-4000-8000-000000000000',
    mode: 'append',
    source: 'abandoned.csv',
  });
  const ada = await openAs(team.owner);
  const ben = await openAs(colleague);
  const others = [
    await openAs(colleague, '/files'),
    await openAs(colleague, '/', { hasTouch: true, isMobile: true }),
  ];
  const [byBen, ...byOthers] = [ben, ada, ...others].map(pagesReadBy);

  let commit;
  const mayCommit = new Promise((resolve) => (commit = resolve));
  await ada.route('**/finish_import', (route) => mayCommit.then(() => route.continue()));
  const allRead = ben.waitForResponse(
    async (it) => it.url().endsWith('/read_records') && (await it.text()).includes(`[${ROWS},`),
  );
  const lines = Array.from({ length: ROWS }, (_, index) => `A-${index},${index % 2 ? 10 : 20}`);
  await pick(ada, fileOf('orders.csv', ['Order,Amount', ...lines].join('\n')));
  await importButton(ada).click();

  await allRead;
  for (const page of others) await expect(uploads(page)).toContainText('orders.csv');
  const board = ben.locator('nav a[href^="/boards/"]');
  await expect(board).toHaveCount(0);
  const beforeCommit = byBen();

  commit();
  await board.click();
  await expect(figure(ben, 'Rows')).toContainText('12,000');
  await expect(figure(ben, 'Total Amount')).toContainText('180,000');
  expect(byBen()).toBe(beforeCommit);
  expect(byOthers.map((count) => count())).toEqual([0, 0, 0]);
});

test('the cache lets go of a deleted dataset that is not open', async ({ team, openAs }) => {
  const rows = Array.from({ length: ROWS }, (_, index) => [index]);
  const dataset = await team.createDataset('Counts', { Count: 'number' }, { rows });
  const page = await openAs(team.owner, `/datasets/${dataset}`);
  await expect(cell(page, 1, 1)).toHaveText('0');
  await expect.poll(() => cachedDatasets(page)).toBe(1);
  await page.goto('/');
  await expect(connectionOf(page)).toHaveText('Live');
  await call(team.owner, 'delete_dataset', { dataset });
  await expect.poll(() => cachedDatasets(page)).toBe(0);
});
