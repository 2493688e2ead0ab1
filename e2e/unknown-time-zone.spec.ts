import { figure } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import { createCountBoard, pairWall } from './support/wall.ts';

test('a time zone that the browser lacks is named in place of any number', async ({
  server,
  team,
  openAs,
  newBrowser,
}) => {
  const dataset = await team.createDataset('Orders', { Total: 'number' }, { rows: [[1], [2]] });
  const board = await createCountBoard(team, 'Sales', dataset);
  const tv = await newBrowser();
  await pairWall(team, tv);
  await expect(figure(tv, 'Rows')).toContainText('2');

  await server.sql(`update private.workspaces set time_zone = 'Mars/Base' where true`);
  const page = await openAs(team.owner, `/boards/${board}`);
  for (const browser of [page, tv]) {
    await expect(browser.getByText('does not know the time zone “Mars/Base”')).toBeVisible();
    await expect(figure(browser, 'Rows')).toBeHidden();
  }

  await page.getByRole('link', { name: 'Workspace settings' }).click();
  await page.getByLabel('Time zone').selectOption('Europe/Paris');
  await page.goBack();
  for (const browser of [page, tv]) await expect(figure(browser, 'Rows')).toContainText('2');
});
