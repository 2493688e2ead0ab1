import type { Page } from '@playwright/test';
import { csvOf, ORDER_COLUMNS, ordersOf } from '../tests/support/depots.ts';
import { call, storedRows } from '../tests/support/team.ts';
import { expectAccessible } from './support/axe.ts';
import { createBoard, figure } from './support/boards.ts';
import { fileOf, importButton, pick } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';
import { pairWall } from './support/wall.ts';

const DEPOTS = ['Lyon', 'Paris', 'Nice'];
const AMOUNT = { op: 'sum', column: 'c4' };
const preview = (page: Page) => page.getByRole('dialog', { name: /\.csv$/ });

test('three depots upload at once, one corrects its week, and a fourth browser has every total', async ({
  server,
  team,
  openAs,
  newBrowser,
}) => {
  const people = [team.owner, await team.invite('Ben'), await team.invite('Cy')];
  const lyon = await openAs(team.owner);

  await test.step('the first file makes a dataset of parts', async () => {
    await pick(lyon, fileOf('lyon week 10.csv', csvOf(ordersOf(0, 7))));
    await lyon.getByLabel('Dataset name').fill('Orders');
    await lyon.getByRole('button', { name: 'Others will send files like this' }).click();
    await lyon.getByLabel('Parts go by').fill('Depot');
    await expect(lyon.getByLabel('This file’s part')).toHaveValue('Lyon');
    await lyon.getByLabel('Make a board').uncheck();
    await expectAccessible(lyon);
    await importButton(lyon).click();
    await expect(lyon.getByRole('button', { name: '1 part by Depot' })).toBeVisible();
  });

  const dataset = (await team.owner.from('datasets').select('id').single()).data!.id;
  const totalOf = (title: string, index: number) => ({
    kind: 'number',
    title,
    dataset_id: dataset,
    x: index * 3,
    y: 0,
    w: 3,
    h: 3,
    config: {
      measure: AMOUNT,
      filter: title === 'All' ? null : { column: 'c5', op: 'is', value: title },
    },
  });
  const board = await createBoard(team, 'Depots', [...DEPOTS, 'All'].map(totalOf));
  const office = await openAs(await team.invite('Dee', 'viewer'), `/boards/${board}`);
  const paris = await openAs(people[1]!, `/datasets/${dataset}`);
  const nice = await openAs(people[2]!, `/datasets/${dataset}`);
  async function expectTotals(...totals: string[]) {
    for (const [index, title] of [...DEPOTS, 'All'].entries()) {
      await expect(figure(office, title).getByText(totals[index]!, { exact: true })).toBeVisible();
    }
  }

  await test.step('all three send the same order numbers at once', async () => {
    await pick(lyon, fileOf('lyon week 11.csv', csvOf(ordersOf(0, 14).slice(7))));
    await expect(preview(lyon)).toContainText('This is for Lyon.');
    for (const [page, depot] of [
      [paris, 1],
      [nice, 2],
    ] as const) {
      await pick(page, fileOf(`${DEPOTS[depot]} week 11.csv`, csvOf(ordersOf(depot, 10))));
      await expect(preview(page)).toContainText('Say which Depot this file is for.');
      await preview(page).getByLabel('Depot', { exact: true }).selectOption('A new part…');
      await expect(preview(page)).toContainText(`${DEPOTS[depot]} is a new part.`);
    }
    await expectAccessible(nice);
    await Promise.all([lyon, paris, nice].map((page) => importButton(page).click()));
    await expectTotals('105', '550', '5,500', '6,155');
  });

  await test.step('Lyon corrects its second week', async () => {
    const week = ordersOf(0, 14)
      .slice(7)
      .filter(([order]) => order !== 'A-10');
    week[0]![3] = 48;
    await pick(lyon, fileOf('lyon week 11 corrected.csv', csvOf(week)));
    await preview(lyon).getByRole('radio', { name: 'Mirror' }).click();
    await expect(preview(lyon)).toContainText('Lyon will shrink from 14 to 6 rows');
    await preview(lyon).getByLabel('Dates').selectOption({ index: 1 });
    await expect(preview(lyon)).toContainText(
      'Only rows of Mar 9, 2026 to Mar 15, 2026 can be removed',
    );
    await expect(preview(lyon)).toContainText('The other 20 rows stay as they are');
    await importButton(lyon).click();
    await expectTotals('135', '550', '5,500', '6,185');
  });

  await test.step('restoring Lyon leaves Paris’s later file alone', async () => {
    await pick(paris, fileOf('paris week 12.csv', csvOf(ordersOf(1, 11).slice(10))));
    await preview(paris).getByRole('radio', { name: 'Merge' }).click();
    await importButton(paris).click();
    await expectTotals('135', '660', '5,500', '6,295');

    await lyon.getByRole('button', { name: 'History' }).click();
    const entry = lyon
      .getByRole('listitem')
      .filter({ hasText: 'Only Lyon, Mar 9, 2026 to Mar 15, 2026' });
    await entry.getByRole('button', { name: 'Restore' }).click();
    const warning = lyon.getByRole('alertdialog');
    await expect(warning).toContainText('1 added1 changed0 removed');
    await expect(warning).not.toContainText('Later imports');
    await warning.getByRole('button', { name: 'Restore' }).click();
    await expectTotals('105', '660', '5,500', '6,265');
  });

  await test.step('a depot that falls silent is named on the dataset, the board and the wall', async () => {
    await server.sql(
      `update private.datasets set parts = jsonb_set(parts, '{Nice,delivered_at}', to_jsonb(now() - interval '3 days'))`,
    );
    await call(team.owner, 'update_dataset', { dataset, patch: { cadence_seconds: 86_400 } });
    const late = /Nice: nothing since \w+day/;
    await expect(figure(office, 'All')).toContainText(late);
    await paris.getByRole('button', { name: '3 parts by Depot' }).click();
    await expect(
      paris.getByRole('complementary', { name: 'Parts' }).getByRole('listitem'),
    ).toHaveText([
      /^LyonDelivered by Ada, (just now|.* minutes? ago)$/,
      /^NiceDelivered by Cy, 3 days agoLate$/,
      /^ParisDelivered by Ben/,
    ]);
    await expectAccessible(paris);

    const tv = await newBrowser();
    await pairWall(team, tv, [board]);
    const banner = tv.getByRole('status');
    await expect(banner).toContainText(late);
    await expect(figure(tv, 'All').getByRole('img', { name: 'Late' })).toBeVisible();
    expect(await banner.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  });
});

test('another depot’s file is warned of, and the dataset divided on the spot', async ({
  server,
  team,
  openAs,
}) => {
  const dataset = await team.createDataset('Orders', ORDER_COLUMNS, {
    key: ['Order'],
    rows: ordersOf(0, 6),
  });
  const page = await openAs(team.owner, `/datasets/${dataset}`);
  await pick(page, fileOf('paris orders.csv', csvOf(ordersOf(1, 6))));
  await expect(preview(page)).toContainText('6 would change beyond recognition');
  await page.getByRole('button', { name: 'Divide into parts…' }).click();
  await page.getByLabel('Column name').fill('Depot');
  await page.getByLabel('Part for the 6 rows here now').fill('Lyon');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Divide', exact: true }).click();
  await preview(page).getByLabel('Depot', { exact: true }).selectOption('A new part…');
  await expect(preview(page)).toContainText('Paris is a new part.');
  await importButton(page).click();
  await expect(page.getByText('Updated Paris in “Orders”')).toBeVisible();

  await page.getByRole('button', { name: 'Connect' }).click();
  await page.getByLabel('Writes to').selectOption('Paris');
  await page.getByRole('button', { name: 'Create key' }).click();
  await expect(page.getByText('They go to Paris, and touch no other part.')).toBeVisible();
  await page.keyboard.press('Escape');

  await page.getByRole('button', { name: '2 parts by Depot' }).click();
  await page.getByRole('button', { name: 'Actions for Lyon' }).click();
  await page.getByRole('menuitem', { name: 'Remove with its rows…' }).click();
  await page.getByRole('button', { name: 'Remove part' }).click();
  await expect(page.getByRole('button', { name: '1 part by Depot' })).toBeVisible();
  const rows = (await storedRows(server, dataset)).map(([, cells]) => Object.values(cells));
  expect(rows).toEqual(ordersOf(1, 6).map((row) => [...row, 'Paris']));
});
