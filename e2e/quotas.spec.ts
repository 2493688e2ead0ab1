import type { Page } from '@playwright/test';
import { sheetOf, workbookOf } from '../tests/formats/workbooks.ts';
import { press, sidebarOf } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { createBoard, figure } from './support/boards.ts';
import { fileOf, importButton, pick } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';
import { cell, chooseFromColumnMenu, columnCells, editCell } from './support/grid.ts';
import { pairWall } from './support/wall.ts';

const now = new Date();
const monthStart = (ahead: number) =>
  new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + ahead)).toISOString().slice(0, 10);

/** The same deals and quotas in each month, so that the answers hold if one ends meanwhile. */
async function salesWorkbook() {
  const months = [-1, 0, 1].map(monthStart);
  const deals = months.flatMap((day) => [
    ['Ana', 'North', 'Won', 6000, day],
    ['Ana', 'North', 'Won', 3000, day],
    ['Ana', 'North', 'Lost', 4000, day],
    ['Bo', 'South', 'Won', 12_000, day],
  ]);
  const quotas = months.flatMap((month) => [
    ['Ana', 'North', month, 10_000],
    ['Bo', 'South', month, 30_000],
    ['Cy', 'South', month, 20_000],
  ]);
  const book = await workbookOf({
    Deals: sheetOf([['Owner', 'Region', 'Stage', 'Amount', 'Closed'], ...deals]),
    Quotas: sheetOf([['Rep', 'Region', 'Month', 'Quota'], ...quotas]),
  });
  return fileOf('sales.xlsx', Buffer.from(book));
}

const choose = (page: Page, name: string, label: string) =>
  page.getByRole('combobox', { name, exact: true }).selectOption({ label });

async function addWidget(page: Page, kind: string) {
  await press(page, 'Add widget');
  await choose(page, 'Dataset', 'Sales: Deals');
  await page.getByRole('button', { name: new RegExp(`^${kind} `) }).click();
  await expect(page.getByRole('complementary', { name: 'Widget settings' })).toBeVisible();
}

test('a workbook of deals and quotas becomes a board that a screen follows', async ({
  team,
  openAs,
  newBrowser,
}) => {
  const ada = await openAs(team.owner);
  const board = await createBoard(team, 'Quota', []);

  await test.step('each sheet becomes a dataset', async () => {
    await pick(ada, await salesWorkbook());
    await ada.getByRole('radio', { name: 'A dataset each' }).click();
    await ada.getByLabel('Make a board').uncheck();
    await importButton(ada).click();
    await expect(sidebarOf(ada).getByRole('link', { name: /Sales: Quotas/ })).toBeVisible();
    await expect(ada.getByRole('dialog')).toBeHidden();
  });

  await test.step('a metric takes its target from the second sheet', async () => {
    await sidebarOf(ada)
      .getByRole('link', { name: /Sales: Deals/ })
      .click();
    await press(ada, 'Metrics');
    await press(ada, 'New metric');
    const dialog = ada.getByRole('dialog', { name: 'New metric' });
    await dialog.getByLabel('Name', { exact: true }).fill('Won revenue');
    await dialog.getByRole('button', { name: 'Add condition' }).click();
    await dialog
      .getByRole('combobox', { name: 'Column', exact: true })
      .selectOption({ label: 'Stage' });
    await dialog.getByLabel('Value').fill('Won');
    await choose(ada, 'Target', 'From another dataset');
    await expect(dialog.getByLabel('Column in Sales: Quotas').locator(':checked')).toHaveText([
      'Region',
      'Rep',
    ]);
    await expectAccessible(ada);
    await dialog.getByLabel('Name', { exact: true }).press('Enter');
    await expect(ada.getByRole('listitem', { name: 'Won revenue' })).toContainText('21,000');
  });

  const ranking = (page: Page) => figure(page, 'Won revenue by Owner').getByRole('listitem');
  await test.step('widgets pick it first, and rank a rep with no deals too', async () => {
    await sidebarOf(ada).getByRole('link', { name: 'Quota', exact: true }).click();
    await addWidget(ada, 'Line');
    await ada.getByRole('switch', { name: 'Running total' }).click();
    await ada.getByRole('switch', { name: /^Track the pace/ }).click();
    await expect(ada.getByRole('switch', { name: 'Count working days only' })).toBeChecked();
    await expect(figure(ada, 'Won revenue over time')).toContainText('Pace to 60K');

    await addWidget(ada, 'Leaderboard');
    await choose(ada, 'Group by', 'Owner');
    await choose(ada, 'Rank by', '% of target');
    await expect(ranking(ada)).toHaveText([/Ana.*90%/, /Bo.*40%/, /Cy.*0%/]);
    await expectAccessible(ada);
  });

  await test.step('a click narrows the quota with the deals', async () => {
    await ranking(ada).getByRole('button', { name: /Bo/ }).click();
    await expect(figure(ada, 'Won revenue over time')).toContainText('Pace to 30K');
  });

  const tv = await newBrowser({ viewport: { width: 1920, height: 1080 } });
  const ben = await openAs(await team.invite('Ben'));
  await test.step('a quota that is edited in a second browser moves a screen', async () => {
    await pairWall(team, tv, [board]);
    await expect(ranking(tv)).toHaveText([/Ana.*90%/, /Bo.*40%/, /Cy.*0%/]);
    await sidebarOf(ben)
      .getByRole('link', { name: /Sales: Quotas/ })
      .click();
    for (const row of [5, 8]) await editCell(ben, row, 4, '8000');
    await expect(ranking(tv)).toHaveText([/Bo.*150%/, /Ana.*90%/, /Cy.*0%/]);
    await expect(figure(tv, 'Won revenue over time')).toContainText('Pace to 38K');
  });

  await test.step('a duplicate quota is named, with the way to it', async () => {
    for (const row of [6, 9]) await editCell(ben, row, 1, 'bo');
    await expect(figure(tv, 'Won revenue over time')).toContainText(
      'The target has a duplicate row',
    );
    await figure(ada, 'Won revenue over time')
      .getByRole('button', { name: /duplicate row/ })
      .click();
    await expect(ada.getByRole('dialog')).toContainText(/has a row twice for South, bo in/);
    await ada.getByRole('link', { name: 'Open the dataset' }).click();
    await expect(cell(ada, 6, 1)).toHaveText('bo');
  });
});

test('a column from another dataset is previewed, follows its source and can be mended', async ({
  team,
  openAs,
}) => {
  const products = await team.createDataset(
    'Products',
    { Code: 'text', Price: 'number', Cost: 'number' },
    {
      rows: [
        ['A1', 10, 4],
        ['B2', 20, 8],
        ['b2', 25, 9],
      ],
    },
  );
  const orders = await team.createDataset(
    'Orders',
    { Units: 'number', SKU: 'text' },
    {
      rows: [
        [1, 'a1 '],
        [2, 'B2'],
        [3, 'Z9'],
        [4, 'Z9'],
      ],
    },
  );
  const ada = await openAs(team.owner, `/datasets/${orders}`);
  const ben = await openAs(await team.invite('Ben'), `/datasets/${products}`);

  await press(ada, 'Add column');
  await ada.getByRole('menuitem', { name: 'From another dataset…' }).click();
  const dialog = ada.getByRole('dialog');
  await expect(dialog).toContainText('1 of 4 rows match');
  await expect(dialog).toContainText('commonest first: Z9 (2 rows)');
  await expect(dialog).toContainText('More than once in “Products”: B2 (2 times)');
  await expectAccessible(ada);
  await dialog.getByRole('button', { name: 'Add column' }).click();
  await expect(columnCells(ada, 3)).toHaveText(['10', '', '', '']);
  await expect(ada.getByRole('columnheader', { name: /^Price: 1 row is blank/ })).toBeVisible();

  await editCell(ben, 3, 1, 'Z9');
  await expect(columnCells(ada, 3)).toHaveText(['10', '20', '25', '25']);

  await chooseFromColumnMenu(ben, 'Price', 'Delete column…');
  await expect(ben.getByRole('alertdialog')).toContainText('The lookup “Price” in Orders');
  await press(ben, 'Delete column');
  await expect(ada.getByRole('columnheader', { name: /that it brings was deleted/ })).toBeVisible();
  await chooseFromColumnMenu(ada, 'Price', 'Edit lookup…');
  await choose(ada, 'Bring', 'Cost');
  await press(ada, 'Save');
  await expect(columnCells(ada, 3)).toHaveText(['4', '8', '9', '9']);
});
