import fs from 'node:fs/promises';
import { sheetOf, workbookOf } from '../tests/formats/workbooks.ts';
import { figure } from './support/boards.ts';
import { drop, fileOf, importButton, pick } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';
import { expectAccessible } from './support/axe.ts';

const BUDGET = `Plan for 2026

Team,Item,Jan,Feb,Mar,Total
Sales,Travel,100,200,300,600
,Ads,10,20,30,60
Sales total,,110,220,330,660
Office,Rent,1000,1000,1000,3000
,Repairs,5,7o,9,84
,Old idea,1,1,1,3
Office total,,1006,1071,1010,3087
Grand total,,1116,1291,1340,3747
`;

const depot = (crates: number) =>
  sheetOf([
    ['Fruit', 'Crates'],
    ['Apples', crates],
    ['Pears', 2 * crates],
  ]);

test('a budget with months across becomes a trend in one drop', async ({ team, openAs }) => {
  const page = await openAs(team.owner);
  const preview = page.getByRole('dialog');
  const datasets = async () => (await team.owner.from('datasets').select().order('name')).data!;

  await drop(page, 'plan.csv', BUDGET);
  await expect(preview.getByLabel('Turn 3 period columns into rows')).toBeChecked();
  await expect(preview.getByLabel('Fill “Team” down')).toBeChecked();

  await preview.getByRole('tab', { name: 'Values that do not fit (1)' }).click();
  const saving = page.waitForEvent('download');
  await preview.getByRole('button', { name: 'Download the list' }).click();
  expect(await fs.readFile(await (await saving).path(), 'utf8')).toContain('8,Value,7o');
  await preview.getByLabel('Value in row 8').fill('70');
  await page.keyboard.press('Enter');
  await expect(preview.getByRole('tab', { name: 'Values that do not fit (0)' })).toBeVisible();
  await expectAccessible(page);

  await preview.getByRole('tab', { name: 'As it was saved' }).click();
  await expect(preview.getByLabel('Keep row 6')).not.toBeChecked();
  await preview.getByLabel('Keep row 9').uncheck();
  await expect(preview).toContainText('12 rows');
  await expectAccessible(page);
  await importButton(page).click();

  await expect(figure(page, 'Total Amount')).toContainText('3,744');
  const trend = figure(page, 'Amount over time');
  await expect(trend.getByRole('application')).toHaveAccessibleName(/Jan 2026 to Mar 2026/);
  await expect(trend).toContainText('1.34K');
  await expect(figure(page, 'Amount by Team')).not.toContainText('blank');

  await test.step('next time it is reshaped the same way, wherever it is dropped', async () => {
    await page.goto('/');
    await pick(page, fileOf('new plan.csv', BUDGET.replace('7o', '70')));
    await expect(preview).toContainText('Read with last time’s settings');
    await expect(preview).toContainText('Left out line 9 as chosen');
    await expect(preview).toContainText('12 rows');
    await preview.getByRole('tab', { name: 'As it was saved' }).click();
    await preview.getByRole('button', { name: 'Make row 7 the header' }).click();
    await expect(preview.getByRole('row', { name: 'Rent' })).toContainText('Header');
    await page.keyboard.press('Escape');
  });

  await test.step('sheets go to a dataset each, and files are stacked into one', async () => {
    const book = await workbookOf({ Lyon: depot(1), Empty: '', Metz: depot(10) });
    await pick(page, fileOf('depots.xlsx', Buffer.from(book)));
    await preview.getByRole('radio', { name: 'A dataset each' }).click();
    await preview.getByLabel('Make a board').uncheck();
    await importButton(page).click();
    await expect
      .poll(async () => (await datasets()).map(({ name }) => name))
      .toEqual(['Depots: Lyon', 'Depots: Metz', 'Plan']);
    expect((await team.owner.from('boards').select()).data).toHaveLength(1);

    await page.goto('/');
    const next = await workbookOf({ Metz: depot(20), Lyon: depot(2) });
    await pick(page, fileOf('week 2.xlsx', Buffer.from(next)));
    for (const name of ['Lyon', 'Metz']) {
      const destination = preview.getByLabel('Destination').locator(':checked');
      await expect(destination).toHaveText(`Update “Depots: ${name}”`);
      await expect(preview).toContainText('2 changed');
      await importButton(page).click();
    }
    await expect(page.getByText('Updated “Depots: Metz”')).toBeVisible();

    await pick(
      page,
      fileOf('till north.csv', 'Shop,Sales\nA,1\nB,2\n'),
      fileOf('till south.csv', 'Sales,Shop\n40,C\n'),
    );
    await preview.getByRole('radio', { name: 'Stacked into one' }).click();
    await expect(preview.getByLabel('Dataset name')).toHaveValue('Till');
    await importButton(page).click();
    await expect(figure(page, 'Total Sales')).toContainText('43');
    await expect(preview).toBeHidden();
  });
});
