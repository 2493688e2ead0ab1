import type { Page } from '@playwright/test';
import { startMailServer } from '../tests/support/mail.ts';
import { startService } from '../tests/support/services.ts';
import { call } from '../tests/support/team.ts';
import { listen, LOOPBACK } from '../tests/support/web.ts';
import { press } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { chooseFromWidgetMenu, createBoard, figure } from './support/boards.ts';
import { importButton } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';
import { createShowcase, pairWall } from './support/wall.ts';

test.use({ hasRunner: false });

const choose = (page: Page, name: string, label: string) =>
  page.getByRole('combobox', { name, exact: true }).selectOption({ label });

const TICKETS = 'Ticket,Team,Hours\nT-1,Ops,40\nT-2,Web,25\nT-3,Ops,30\n';

test('a linked file is followed, and a changed header waits for a person', async ({
  server,
  team,
  openAs,
}) => {
  await server.startRunner(LOOPBACK);
  let content = TICKETS;
  const site = await listen(({ headers }) =>
    headers.authorization === 'Bearer hush' ? content : { status: 401 },
  );
  const ada = await openAs(team.owner);

  await press(ada, 'Link a source');
  await ada.getByLabel('Address').fill(`${site.url}/tickets.csv?token=quiet`);
  await press(ada, 'Preview');
  await expect(ada.getByRole('alert')).toContainText('It wants a login');
  await ada.getByText('Headers', { exact: true }).click();
  await ada.getByLabel('One on each line').fill('Authorization: Bearer hush');
  await expectAccessible(ada);
  await press(ada, 'Preview');
  await choose(ada, 'Follow the link', 'Every hour');
  await ada.getByLabel('Make a board').uncheck();
  await expectAccessible(ada);
  await importButton(ada).click();
  await expect(ada.getByRole('gridcell', { name: 'T-3' })).toBeVisible();

  const ben = await openAs(await team.invite('Ben'), new URL(ada.url()).pathname);
  content += 'T-4,App,5\n';
  await press(ada, 'Refresh now');
  await expect(ben.getByRole('gridcell', { name: 'T-4' })).toBeVisible();

  content = content.replace('Hours', 'Effort').replace('T-4,App,5', 'T-5,App,8');
  await press(ben, 'Refresh now');
  await expect(ben.getByText('The source needs a look')).toBeVisible();
  await expect(ben.getByRole('gridcell', { name: 'T-4' })).toBeVisible();
  await press(ben, 'Linked source');
  await expect(ben.getByRole('complementary', { name: 'Linked source' })).toContainText(
    '/tickets.csv',
  );
  await expect(ben.locator('body')).not.toContainText(/hush|quiet/);
  await expectAccessible(ben);

  await press(ada, 'Review it');
  await expect(importButton(ada)).toBeEnabled();
  await expectAccessible(ada);
  await importButton(ada).click();
  await expect(ben.getByRole('gridcell', { name: 'T-5' })).toBeVisible();
  await expect(ben.getByText('The source needs a look')).toHaveCount(0);
  site.close();
});

test('an alert made on a widget reaches the inbox, a chat and the wall', async ({
  server,
  team,
  openAs,
  newBrowser,
}) => {
  await server.startRunner(LOOPBACK);
  const slack = await startService('slack', listen);
  const rows = [
    ['Ops', 70],
    ['Web', 25],
  ];
  const dataset = await team.createDataset('Tickets', { Team: 'text', Hours: 'number' }, { rows });
  const config = { measure: { op: 'sum', column: 'c2' } };
  const board = await createBoard(team, 'Support', [
    { kind: 'number', title: 'Backlog', dataset_id: dataset, config },
  ]);
  const tv = await newBrowser();
  await pairWall(team, tv, [board]);
  const ada = await openAs(team.owner, `/boards/${board}`);
  await expect(figure(ada, 'Backlog')).toContainText('95');

  await chooseFromWidgetMenu(ada, 'Backlog', 'Alert me…');
  await ada.getByLabel('Above').fill('90');
  await ada.getByLabel('Above').blur();
  await expect(ada.getByText('It would fire now')).toBeVisible();
  await ada.getByLabel('Above').fill('100');
  await ada.getByLabel('Above').blur();
  await expect(ada.getByText('It would not fire now')).toBeVisible();
  await press(ada, 'Add a chat, webhook or the wall…');
  await ada.getByLabel('Webhook address').fill(slack.url);
  await expectAccessible(ada);
  await press(ada, 'Save destination');
  await press(ada, 'Add a chat, webhook or the wall…');
  await choose(ada, 'Kind', 'The wall');
  await press(ada, 'Save destination');
  await expect(ada.getByRole('checkbox', { name: 'The wall' })).toBeChecked();
  await expectAccessible(ada);
  await press(ada, 'Save alert');
  await expect(ada.getByRole('button', { name: 'Alerts on Backlog: Watching' })).toBeVisible();

  await call(team.owner, 'edit_records', { dataset, rows: [{ c1: 'App', c2: 10 }] });
  const said = 'Total Hours is 105, above the limit of 100.';
  await expect(tv.getByRole('alert')).toContainText(said);
  await expectAccessible(tv);
  await expect.poll(() => JSON.stringify(slack.received)).toContain(said);
  await expect(ada.getByRole('button', { name: 'Alerts on Backlog: Firing' })).toBeVisible();
  await expectAccessible(ada);
  await press(ada, 'Inbox, 1 unread');
  await expect(ada.getByRole('dialog')).toContainText(said);
  await expectAccessible(ada);
  await ada.keyboard.press('Escape');
  await expect(ada.getByRole('button', { name: 'Inbox', exact: true })).toBeVisible();

  await ada.goto('/settings/alerts');
  await ada.getByText('History', { exact: true }).click();
  await expect(ada.getByRole('list', { name: 'Alerts' })).toContainText(said);
  const chat = ada.getByRole('list', { name: 'Destinations' }).getByRole('listitem');
  await chat.filter({ hasText: 'Slack' }).getByRole('button', { name: 'Send a test' }).click();
  await expect.poll(() => slack.received.length).toBe(2);
  await expectAccessible(ada);
  slack.close();
});

test('a board is tracked and mailed, and its reader stops the mail', async ({
  server,
  team,
  openAs,
  newBrowser,
}) => {
  const mail = await startMailServer();
  await server.startRunner({ SMTP_URL: mail.url });
  const { sales } = await createShowcase(team);
  const ada = await openAs(team.owner, `/boards/${sales}`);
  await expect(figure(ada, 'Rows')).toContainText('600');

  await chooseFromWidgetMenu(ada, 'Rows', 'Track over time…');
  await ada.getByLabel('Name').fill('Orders taken');
  await press(ada, 'Save metric');
  await expect(ada.getByRole('button', { name: 'Start tracking' })).toBeVisible();
  await expectAccessible(ada);
  await press(ada, 'Start tracking');
  await press(ada, 'Open its history');
  await expect(ada.getByRole('gridcell', { name: '600' })).toBeVisible();
  await expectAccessible(ada);

  await ada.goto(`/boards/${sales}`);
  await press(ada, 'Board options');
  await ada.getByRole('menuitem', { name: 'Digests…' }).click();
  await press(ada, 'New digest');
  await expectAccessible(ada);
  await press(ada, 'Save digest');
  await press(ada, 'Send one now');
  const { html } = await mail.next(team.owner.email);

  const phone = await newBrowser({ viewport: { width: 390, height: 844 } });
  await phone.setContent(html);
  await expect(phone.locator('body')).toContainText(/Rows\s*600/);
  expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  await ada.goto((await phone.getByRole('link', { name: /Stop/ }).getAttribute('href'))!);
  await press(ada, 'Stop sending it to me');
  await expect(ada.getByText('It goes to nobody.')).toBeVisible();
  await expectAccessible(ada);
  await mail.stop();
});
