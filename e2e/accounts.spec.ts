import { call } from '../tests/support/team.ts';
import {
  chooseFromMenu,
  connectionOf,
  heading,
  press,
  sidebarOf,
  signIn,
  signOut,
  signUp,
} from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';

test('a newcomer signs up on plain HTTP, out, and in again at a deep link', async ({
  server,
  newBrowser,
}) => {
  const baseURL = server.url.replace(/localhost|127\.0\.0\.1/, 'tallywall.test');
  const page = await newBrowser({ baseURL, timezoneId: 'Asia/Kolkata' });
  await page.goto('/');
  await expect(page).toHaveURL('/sign-up');
  await expectAccessible(page);
  await signUp(page, 'Ada', 'short');
  await expect(page.getByRole('alert')).toContainText('at least 8 characters');
  await signUp(page, 'Ada');
  await expect(heading(page, 'My workspace')).toBeVisible();
  await expect(page.locator('input[type=file]')).toHaveCount(1);
  await expect(connectionOf(page)).toHaveText('Live');
  await expect(page).toHaveTitle('Home · Tallywall');
  await expectAccessible(page);

  await chooseFromMenu(page, 'Account:', 'Dark');
  await page.goto('/nowhere');
  await expect(page.getByText('Page not found')).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');

  await signOut(page);
  await expect(page).toHaveURL('/sign-in');
  await expect(page.getByText('Your session has ended')).toBeHidden();
  await page.goto('/settings/workspace');
  await signIn(page, 'ada@example.com', 'not the password');
  await expect(page.getByRole('alert')).toContainText('Wrong email or password');
  await expectAccessible(page);

  await page.route('**/auth/v1/token*', (route) => route.fulfill({ status: 503 }), { times: 2 });
  await signIn(page, 'ada@example.com');
  await expect(page.getByLabel('Time zone')).toHaveValue('Asia/Kolkata');
  await expectAccessible(page);

  await page.goto('/sign-in?next=//tallywall.test:1/elsewhere');
  await expect(page).toHaveURL('/');

  await page.setViewportSize({ width: 390, height: 800 });
  await press(page, 'Open navigation');
  await expectAccessible(page);
  await sidebarOf(page).getByRole('link', { name: 'Settings' }).click();
  await expect(sidebarOf(page)).toBeHidden();
  await expect(heading(page, 'Settings')).toBeVisible();
});

test('an invited teammate joins, is seen, changes role and is removed, all live', async ({
  server,
  team,
  openAs,
  newBrowser,
}) => {
  const ada = await openAs(team.owner, '/settings/members');
  await sidebarOf(ada).getByRole('button', { name: 'Invite people' }).click();
  await ada.getByRole('dialog').getByLabel('Role').selectOption('Viewer');
  await press(ada, 'Create link');
  const link = await ada.getByLabel('Invitation link').inputValue();
  await expectAccessible(ada);

  const grace = await newBrowser();
  await grace.goto(link);
  await expect(heading(grace, 'Join My workspace')).toBeVisible();
  await signUp(grace, 'Grace');
  await expect(heading(grace, 'My workspace')).toBeVisible();
  await expect(grace.getByRole('button', { name: 'Invite people' })).toBeHidden();

  await press(ada, 'Revoke');
  await expect(ada.getByLabel('Invitation link')).toBeHidden();
  await press(ada, 'Close');
  await expect(ada.getByLabel('Role of Grace')).toHaveValue('viewer');
  await expectAccessible(ada);

  await grace.getByRole('link', { name: 'Settings' }).click();
  await press(ada, 'Online now');
  await expect(ada.getByRole('menuitem')).toHaveText('Grace · Settings');
  await ada.keyboard.press('Escape');

  await ada.getByLabel('Role of Ada').selectOption('Editor');
  await expect(ada.getByText('A workspace needs an owner')).toBeVisible();
  await expect(grace.getByLabel('Workspace name')).toBeDisabled();

  await test.step('ownership is not given or lost by one key', async () => {
    await ada.getByLabel('Role of Grace').selectOption('Owner');
    await press(ada, 'Change role');
    await expect(ada.getByLabel('Role of Grace')).toHaveValue('owner');
    await ada.getByLabel('Role of Ada').press('ArrowUp');
    await expect(ada.getByRole('alertdialog')).toContainText('Make yourself an editor?');
    await press(ada, 'Cancel');
    await expect(ada.getByLabel('Role of Ada')).toHaveValue('owner');
  });

  await press(ada, 'Actions for Grace');
  await ada.getByRole('menuitem', { name: 'Hand over' }).click();
  await press(ada, 'Hand over');
  await grace.getByLabel('Workspace name').fill('Harbour');
  await grace.keyboard.press('Enter');
  await expect(ada.getByRole('button', { name: 'Workspace: Harbour' })).toBeVisible();
  await expect(ada.getByLabel('Role of Grace')).toBeHidden();

  // Ada's step down renamed the room, so the two must have found each other again.
  await press(grace, 'Online now');
  await expect(grace.getByRole('menuitem')).toHaveText('Ada · Settings');
  await grace.getByRole('menuitem').click();
  const dataset = await team.createDataset('Sales', { Amount: 'number' });
  for (const label of ['Till', 'Web'])
    await call(team.owner, 'create_feed_key', { dataset, label });
  await chooseFromMenu(grace, 'Actions for Ada', 'Remove');
  await expect(grace.getByLabel('Till, for Sales')).toBeChecked();
  await grace.getByLabel('Web, for Sales').uncheck();
  await expectAccessible(grace);
  await press(grace, 'Remove member');
  await expect(heading(ada, 'Join your team')).toBeVisible();
  await expect(grace.getByRole('button', { name: 'Online now' })).toBeHidden();
  await expectAccessible(ada);

  await ada.getByLabel('Invitation link').fill(link);
  await press(ada, 'Open invitation');
  await expect(ada.getByRole('alert')).toContainText('This invitation was revoked');
  expect(await server.sql('select label from private.feed_keys')).toEqual([{ label: 'Web' }]);

  await ada.goto('/');
  await ada.getByRole('link', { name: 'Your account' }).click();
  await expect(ada.getByLabel('Your name')).toHaveValue('Ada');
  await expect(ada.getByRole('button', { name: 'Change password' })).toBeVisible();
  await expectAccessible(ada);
});

test('a person with several workspaces moves between them', async ({ server, team, openAs }) => {
  const sales = await team.createDataset('Sales', { Amount: 'number' }, { rows: [[1], [2]] });
  const linus = await openAs(await server.signUp('linus@example.com'));
  await expect(heading(linus, 'Join your team')).toBeVisible();
  await expect(linus.getByRole('button', { name: 'New workspace' })).toBeHidden();

  const ada = await openAs(team.owner, '/settings');
  await ada.getByRole('switch', { name: 'Anyone with an account' }).click();
  await press(linus, 'New workspace');
  await linus.getByLabel('Name').fill('Lab');
  await press(linus, 'Create workspace');
  await expect(heading(linus, 'Lab')).toBeVisible();

  const { token }: { token: string } = await call(team.owner, 'create_invitation', {
    workspace: team.workspace,
  });
  await linus.goto(`/invite/${token}`);
  await press(linus, 'Join workspace');
  await expect(sidebarOf(linus).getByRole('link', { name: 'Sales 2 rows' })).toBeVisible();

  await chooseFromMenu(linus, 'Workspace:', 'Lab');
  const second = await linus.context().newPage();
  await second.goto('/');
  await expect(heading(second, 'Lab')).toBeVisible();
  await chooseFromMenu(second, 'Workspace:', 'My workspace');
  await second.close();
  await linus.reload();
  await expect(heading(linus, 'Lab')).toBeVisible();
  await linus.goto(`/datasets/${sales}`);
  await expect(linus).toHaveTitle('Sales · Tallywall');

  await call(team.owner, 'update_workspace', { workspace: team.workspace, name: 'My  workspace' });
  await press(ada, 'Delete…');
  await press(ada, 'Delete workspace');
  await expect(ada.getByRole('alert')).toContainText('not the workspace’s name');
  await ada.getByLabel('Type its name').fill('My workspace');
  await press(ada, 'Delete workspace');
  await expect(heading(ada, 'Join your team')).toBeVisible();
  await expect(heading(linus, 'Lab')).toBeVisible();
});
