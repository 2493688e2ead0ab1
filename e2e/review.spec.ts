import type { Page } from '@playwright/test';
import { call, type Team } from '../tests/support/team.ts';
import { press } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { chooseFromWidgetMenu, createBoard, figure } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import { cell, editCell } from './support/grid.ts';
import { boardName, createCountBoard, pairWall } from './support/wall.ts';

/** Each day North ships 100 and South 50, but on the 4th North ships only 10. In all, 960. */
async function createShipments(team: Team) {
  const rows = [1, 2, 3, 4, 5, 6, 7].flatMap((day) => [
    [`2026-03-0${day}`, 'North', day === 4 ? 10 : 100],
    [`2026-03-0${day}`, 'South', 50],
  ]);
  const columns = { Day: 'date', Depot: 'text', Parcels: 'number' };
  const dataset = await team.createDataset('Shipments', columns, { rows });
  const measure = { op: 'sum', column: 'c3' };
  const widget = (kind: string, title: string, [x, y, w, h]: number[], config: object) => ({
    kind,
    title,
    dataset_id: dataset,
    config,
    x,
    y,
    w,
    h,
  });
  const board = await createBoard(team, 'Review', [
    widget('number', 'Parcels', [0, 0, 4, 3], { measure }),
    widget('leaderboard', 'Depots', [0, 3, 4, 4], { measure, groupBy: 'c2' }),
    widget('line', 'By day', [4, 0, 8, 7], { measures: [measure], groupBy: 'c1' }),
    widget('table', 'Rows', [0, 7, 12, 12], {}),
    widget('bar', 'At the bottom', [0, 19, 12, 8], { measures: [measure], groupBy: 'c1' }),
  ]);
  return { dataset, board };
}

/** The dip is the middle one of the seven days. */
const pickDip = (page: Page) => figure(page, 'By day').getByRole('application').click();
const threads = (page: Page) => page.getByRole('list', { name: 'Threads', exact: true });

test('three people and a TV hold a review', async ({ team, openAs, newBrowser }) => {
  test.slow();
  const { dataset, board } = await createShipments(team);
  const tv = await newBrowser();
  await pairWall(team, tv, [await createCountBoard(team, 'Lobby', dataset)]);
  const ada = await openAs(team.owner, `/boards/${board}`);
  const ben = await openAs(await team.invite('Ben'), '/', {
    viewport: { width: 390, height: 844 },
  });
  const cy = await openAs(await team.invite('Cy', 'viewer'), `/boards/${board}`);

  await test.step('Ada presents and filters, and Ben and the TV follow', async () => {
    await press(ada, 'Present');
    await ada.getByLabel('Take a screen along').selectOption({ index: 1 });
    await press(ben, 'Follow');
    await expect(figure(ben, 'Parcels')).toContainText('960');
    await figure(ada, 'Depots').getByRole('button', { name: /North/ }).click();
    for (const page of [ada, ben, tv]) await expect(figure(page, 'Parcels')).toContainText('610');
    await expect(figure(cy, 'Parcels')).toContainText('960');
    await expect(tv.getByText('Ada is presenting')).toBeVisible();
    await figure(ada, 'Parcels').hover();
    await expect(ben.locator('[data-cursor]')).toHaveText('Ada');
    for (const page of [ada, ben, tv]) await expectAccessible(page);

    await figure(ada, 'At the bottom').scrollIntoViewIfNeeded();
    await expect(figure(ben, 'At the bottom')).toBeInViewport();
    await chooseFromWidgetMenu(ada, 'At the bottom', 'Enlarge');
    for (const page of [ada, ben, tv]) await expect(page.getByRole('figure')).toHaveCount(1);
    await expect(figure(tv, 'At the bottom')).toBeVisible();
    await expectAccessible(ada);
  });

  await test.step('a touch of Ben’s own leaves, and one click rejoins', async () => {
    await press(ben, 'Back to the whole board');
    await press(ada, 'Back to the whole board');
    await expect(figure(ada, 'At the bottom')).toBeInViewport();
    await press(ada, 'Reset');
    await figure(ada, 'Parcels').scrollIntoViewIfNeeded();
    await expect(figure(tv, 'Parcels')).toContainText('960');
    await expect(figure(ben, 'Parcels')).toContainText('610');
    await press(ben, 'Rejoin');
    await expect(figure(ben, 'Parcels')).toContainText('960');
    await press(ben, 'Leave');
  });

  await test.step('Cy asks Ben about the dip', async () => {
    await pickDip(cy);
    await press(cy, 'Comment on this mark');
    await cy.getByLabel('Your comment').pressSequentially('What is that dip, @b');
    await press(cy, '@Ben');
    await expectAccessible(cy);
    await cy.getByRole('button', { name: 'Comment', exact: true }).click();
    await expect(ada.getByRole('button', { name: 'Comments, 1 unread' })).toBeVisible();

    await call(team.owner, 'edit_records', { dataset, rows: [{ id: 7, c3: 15 }] });
    await press(ben, 'Inbox, 1 unread');
    await ben.getByRole('link', { name: 'Open' }).click();
    await expect(threads(ben)).toContainText(
      /By day · Day: Mar 4, 2026 60.*it is now 65.*What is that dip, @Ben/,
    );
    await threads(ben)
      .getByRole('button', { name: /By day/ })
      .click();
    await expect(figure(ben, 'Parcels')).toContainText('65');
    await press(ben, 'Reply');
    await ben.getByLabel('Your reply').fill('The carrier was on strike.');
    await press(ben, 'Send reply');
    await expect(threads(cy)).toContainText('The carrier was on strike.');
    for (const page of [ben, cy]) await expectAccessible(page);
    await press(ada, 'Comments, 2 unread');
    await expect(ada.getByRole('button', { name: 'Comments', exact: true })).toBeVisible();
    await press(ada, 'Resolve');
    await expect(threads(cy)).toContainText('Resolved by Ada');
    await press(ada, 'Close panel');
  });

  await test.step('Ada pins the answer, and it appears on the wall', async () => {
    await pickDip(ada);
    await chooseFromWidgetMenu(ada, 'By day', 'Pin a note…');
    await expect(ada.getByLabel('Day', { exact: true })).toHaveValue('2026-03-04');
    await ada.getByLabel('Note', { exact: true }).fill('Carrier strike');
    await ada.getByLabel('Show it on screens').check();
    await expectAccessible(ada);
    await press(ada, 'Save note');
    await press(ada, 'Reset');
    for (const page of [ada, cy, tv])
      await expect(figure(page, 'By day')).toContainText('Carrier strike');
    await expect(figure(ben, 'At the bottom')).toContainText('Carrier strike');
    for (const page of [ada, tv]) await expectAccessible(page);
    await expect(tv.locator('body')).not.toContainText('dip');
  });

  await press(ada, 'Stop');
  await expect(boardName(tv)).toHaveText('Lobby');
  await expect(cy.getByRole('region', { name: 'Presentation' })).toBeHidden();
});

test('a TV returns to its playlist when its presenter vanishes', async ({
  team,
  openAs,
  newBrowser,
}) => {
  test.slow();
  const { dataset, board } = await createShipments(team);
  const tv = await newBrowser();
  await pairWall(team, tv, [await createCountBoard(team, 'Lobby', dataset)]);
  const phone = await openAs(team.owner, `/boards/${board}`, {
    viewport: { width: 390, height: 844 },
  });
  await press(phone, 'Present');
  await phone.getByLabel('Take a screen along').selectOption({ index: 1 });
  await expect(boardName(tv)).toHaveText('Review');
  await expectAccessible(phone);
  await phone.close();
  await expect(boardName(tv)).toHaveText('Lobby', { timeout: 60_000 });
});

test('a comment that is written offline waits, and outlasts its widget', async ({
  team,
  openAs,
}) => {
  const { board } = await createShipments(team);
  const ada = await openAs(team.owner, `/boards/${board}`);
  const cy = await openAs(await team.invite('Cy', 'viewer'), `/boards/${board}`);
  await expect(figure(cy, 'Parcels')).toContainText('960');
  await chooseFromWidgetMenu(cy, 'Parcels', 'Comment…');
  await expect(cy.getByText('No comments yet')).toBeVisible();
  await cy.context().setOffline(true);
  await cy.getByLabel('Your comment').fill('Is <b>this</b> right?');
  await cy.keyboard.press('Control+Enter');
  await expect(threads(cy)).toContainText('Not sent yet');

  await chooseFromWidgetMenu(ada, 'Parcels', 'Delete');
  await press(ada, 'Comments');
  await cy.context().setOffline(false);
  await expect(threads(ada)).toContainText(
    /Parcels 960This widget has been deleted.*Is <b>this<\/b> right\?/,
  );
  await expect(threads(cy)).not.toContainText('Not sent yet');
});

test('a row’s panel says who changed a number', async ({ team, openAs }) => {
  const { dataset } = await createShipments(team);
  const ada = await openAs(team.owner, `/datasets/${dataset}`);
  const ben = await openAs(await team.invite('Ben'), `/datasets/${dataset}`);
  await cell(ada, 7, 3).click();
  await press(ada, 'Row and its changes');
  await editCell(ben, 7, 3, '15');
  await expect(ada.getByRole('list', { name: 'Recent changes' })).toContainText(
    /Changed by Ben.*Parcels: 10 → 15.*Added by an import/,
  );
  await expectAccessible(ada);
});
