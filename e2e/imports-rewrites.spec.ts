import { storedRows } from '../tests/support/team.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';

test('a column’s type and the key change after a warning', async ({ server, team, openAs }) => {
  // More rows than the page hands to its worker at a time.
  const rows = Array.from({ length: 4100 }, (_, at) => [`p${at}`, at === 1 ? 'ask' : `$${at % 9}`]);
  const dataset = await team.createDataset('Prices', { Sku: 'text', Price: 'text' }, { rows });
  const page = await openAs(team.owner, `/datasets/${dataset}`);
  const dialog = page.getByRole('dialog');
  const stored = async () => (await team.owner.from('datasets').select().single()).data;

  await page.getByRole('button', { name: 'Price menu' }).click();
  await page.getByRole('menuitem', { name: 'Change type' }).click();
  await dialog.getByLabel('Type', { exact: true }).selectOption('Number');
  await expect(dialog).toContainText('1 value will be left blank: "ask" in row 2');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Change type' }).click();

  await expect.poll(async () => (await stored()).columns[1].type).toBe('number');
  expect((await storedRows(server, dataset)).map(([, { c2 }]) => c2)).toEqual(
    rows.map((_, at) => (at === 1 ? undefined : at % 9)),
  );

  await page.getByRole('button', { name: 'Price menu' }).click();
  await page.getByRole('menuitem', { name: 'Change key' }).click();
  await dialog.getByLabel('Price').check();
  await expect(dialog).toContainText('"0" is on rows 1, 10');
  await expect(dialog.getByRole('button', { name: 'Set key' })).toBeDisabled();
  await dialog.getByLabel('Price').uncheck();
  await dialog.getByRole('button', { name: 'Use it' }).click();
  await dialog.getByRole('button', { name: 'Set key' }).click();
  await expect.poll(async () => (await stored()).key_columns).toEqual(['c1']);
});
