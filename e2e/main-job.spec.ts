import type { Page } from '@playwright/test';
import { connectionOf, press, sidebarOf, signIn, signUp } from './support/accounts.ts';
import { figure } from './support/boards.ts';
import { fileOf, importButton, pick, uploads } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';
import { cell, editCell } from './support/grid.ts';

const ROWS = 40_000;
const REGIONS = ['North', 'South', 'East', 'West'];

function ordersFile() {
  const lines = Array.from({ length: ROWS }, (_, index) => {
    const day = new Date(Date.UTC(2026, 0, 1 + (index % 90))).toISOString().slice(0, 10);
    return `A-${index},${day},${REGIONS[index % 4]},${10 + (index % 2) * 10}`;
  });
  return fileOf('orders.csv', ['Order,Day,Region,Amount', ...lines].join('\n'));
}

/** Notes each percentage that the page's progress bars show, however briefly. */
async function recordProgress(page: Page) {
  const seen = new Set<string>();
  await page.exposeFunction('sawProgress', (percent: string) => seen.add(percent));
  await page.evaluate(() => {
    const note = () => {
      const percent = document.querySelector('[role=progressbar]')?.ariaValueNow;
      if (percent) void window['sawProgress'](percent);
    };
    new MutationObserver(note).observe(document.body, {
      subtree: true,
      attributes: true,
      childList: true,
    });
  });
  return seen;
}

test('a dropped file becomes a board that every browser sees live', async ({ newBrowser }) => {
  const [ada, ben, third] = [await newBrowser(), await newBrowser(), await newBrowser()];

  await test.step('a newcomer creates an account and invites a teammate', async () => {
    await ada.goto('/sign-up');
    await signUp(ada, 'Ada');
    await sidebarOf(ada).getByRole('button', { name: 'Invite people' }).click();
    await press(ada, 'Create link');
    await ben.goto(await ada.getByLabel('Invitation link').inputValue());
    await press(ada, 'Close');
    await signUp(ben, 'Ben');
    await expect(connectionOf(ben)).toHaveText('Live');
    await expect(ada.getByRole('button', { name: 'Online now' })).toBeVisible();
  });

  const loads: Page[] = [];
  for (const page of [ada, ben]) page.on('load', () => loads.push(page));

  await test.step('the teammate sees the upload move and the dataset appear', async () => {
    const percentages = await recordProgress(ben);
    await pick(ada, ordersFile());
    await importButton(ada).click();
    await expect(uploads(ben)).toContainText('orders.csv');
    await expect(ada).toHaveURL(/\/boards\//, { timeout: 90_000 });
    await expect(figure(ada, 'Rows')).toContainText('40,000');
    await expect(sidebarOf(ben).locator('a[href^="/datasets/"]')).toContainText('Orders');
    expect(percentages.size).toBeGreaterThan(1);
  });

  await test.step('a third browser shows the board full screen', async () => {
    await third.goto(ada.url());
    await signIn(third, 'ben@example.com');
    await press(third, 'Full screen');
    await third.waitForFunction(() => document.fullscreenElement !== null);
    await expect(figure(third, 'Total Amount')).toContainText('600,000');
  });

  await test.step('a cell edit changes the table and the charts everywhere', async () => {
    for (const page of [ada, ben]) await sidebarOf(page).locator('a[href^="/datasets/"]').click();
    await expect(cell(ben, 1, 4)).toHaveText('10');
    await editCell(ada, 1, 4, '400010');
    await expect(cell(ben, 1, 4)).toHaveText('400,010');
    await expect(figure(third, 'Total Amount')).toContainText(/1M|1,000,000/);

    await editCell(ben, 1, 3, 'Overseas');
    await expect(cell(ada, 1, 3)).toHaveText('Overseas');
    await expect(figure(third, 'Amount by Region')).toContainText('Overseas');
  });

  expect(loads).toEqual([]);
});
