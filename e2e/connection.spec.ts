import type { Page } from '@playwright/test';
import { call, importRows } from '../tests/support/team.ts';
import { connectionOf, sidebarOf, signOut } from './support/accounts.ts';
import { expect, test } from './support/fixtures.ts';

const tokenExpiry = (page: Page) =>
  page.evaluate<number>('JSON.parse(localStorage["tallywall-account"]).expires_at * 1000');

test.describe('with short-lived tokens', () => {
  test.use({ serverOptions: { env: { TOKEN_SECONDS: '8' } } });

  test('a browser left open across token expiry and a restart ends up current', async ({
    server,
    team,
    openAs,
  }) => {
    const owner = () => server.signIn(team.owner.email);
    const sales = await team.createDataset('Sales', { Amount: 'number' });
    const page = await openAs(team.owner);
    const rowCount = sidebarOf(page).getByRole('link', { name: 'Sales' });
    await expect(rowCount).toContainText('0 rows');
    let loads = 0;
    page.on('load', () => loads++);

    await server.kill();
    await expect(connectionOf(page)).toHaveText('Offline');
    const expiry = await tokenExpiry(page);
    await expect.poll(() => Date.now()).toBeGreaterThan(expiry);
    await server.restart();

    await importRows(await owner(), sales, 'append', [[1], [2]]);
    await expect(rowCount).toContainText('2 rows', { timeout: 90_000 });
    await expect(connectionOf(page)).toHaveText('Live');
    await importRows(await owner(), sales, 'append', [[3]]);
    await expect(rowCount).toContainText('3 rows');
    expect(loads).toBe(0);
  });
});

test('edits wait while offline, survive a reload and arrive', async ({ server, team, openAs }) => {
  const page = await openAs(team.owner, '/settings');
  await expect(page.getByLabel('Workspace name')).toBeEditable();
  await page.context().setOffline(true);
  await page.getByLabel('Workspace name').fill('Harbour');
  await page.keyboard.press('Enter');
  await page.getByLabel('Week starts on').selectOption('Sunday');
  await expect(connectionOf(page)).toHaveText('Offline, 2 edits waiting');

  await signOut(page);
  await expect(page.getByRole('alertdialog')).toContainText('Sign out with 2 edits waiting?');
  await page.getByRole('button', { name: 'Cancel' }).click();

  // As release 0.1.0 kept an edit, which is older than those two.
  await page.evaluate(
    (kept) =>
      new Promise((resolve) => {
        const opening = indexedDB.open('tallywall-outbox');
        opening.addEventListener('success', () => {
          const writing = opening.result.transaction('edits', 'readwrite');
          writing.objectStore('edits').put(kept, kept.edit.id);
          writing.addEventListener('complete', () => resolve(true));
        });
      }),
    {
      userId: (await team.owner.auth.getUser()).data.user!.id,
      order: 1,
      edit: {
        id: crypto.randomUUID(),
        stream: team.workspace,
        call: 'update_workspace',
        args: { workspace: team.workspace, name: 'Dock', time_zone: 'Europe/Oslo' },
        preview: [],
      },
    },
  );

  // The page can load again, but a gateway turns its writes away.
  await page.route('**/rpc/update_workspace', (route) => route.fulfill({ status: 502 }));
  await page.context().setOffline(false);
  await page.reload();
  await expect(page.getByLabel('Workspace name')).toHaveValue('Harbour');
  await expect(connectionOf(page)).toHaveText('Not saved, 3 edits waiting');
  const stored = () => server.sql('select name, week_start from public.workspaces');
  expect(await stored()).toEqual([{ name: 'My workspace', week_start: 1 }]);

  await page.unrouteAll();
  await expect(connectionOf(page)).toHaveText('Live');
  await expect.poll(stored).toEqual([{ name: 'Harbour', week_start: 7 }]);
  expect(await server.sql('select time_zone from public.workspaces')).toEqual([
    { time_zone: 'Europe/Oslo' },
  ]);
});

test('Cancel stops a request that waits for the server, or says that it was too late', async ({
  server,
  team,
  openAs,
}) => {
  const page = await openAs(team.owner, '/settings');
  await expect(page.getByLabel('Workspace name')).toBeEditable();
  async function deleteThenCancel() {
    const failure = page.waitForEvent('requestfailed', (it) => it.url().includes('delete_work'));
    await page.getByRole('button', { name: 'Delete…' }).click();
    await page.getByLabel('Type its name to confirm').fill('My workspace');
    await page.getByRole('button', { name: 'Delete workspace' }).click();
    await failure;
    await page.getByRole('button', { name: 'Cancel' }).click();
  }

  await page.route('**/rest/v1/rpc/*', (route) => route.abort());
  await deleteThenCancel();
  const withdrawn = page.waitForResponse('**/rpc/withdraw_mutation');
  await page.unrouteAll();
  await withdrawn;
  expect(await server.sql('select from public.workspaces')).toHaveLength(1);

  // This time the request is held up on its way, and arrives just ahead of the cancellation.
  let held;
  await page.route('**/rpc/delete_workspace', (route) => ((held = route.request()), route.abort()));
  await page.route('**/rpc/withdraw_mutation', async (route) => {
    await call(team.owner, 'delete_workspace', held.postDataJSON());
    await page.unroute('**/rpc/delete_workspace');
    await route.continue();
  });
  await deleteThenCancel();
  await expect(page.getByText('It was too late to cancel “Delete workspace”')).toBeVisible();
});

test('a page waits for its server, and reloads when a release has replaced a chunk', async ({
  team,
  openAs,
}) => {
  const page = await openAs(team.owner);
  await page.route('**/config.json', (route) => route.fulfill({ status: 503 }));
  await page.reload();
  await expect(page.getByText('Waiting for the server')).toBeVisible();
  await page.unrouteAll();
  await expect(connectionOf(page)).toHaveText('Live');

  const missing = page.waitForResponse((response) => response.status() === 404);
  await page.route('**/SettingsPage-*.js', (route) => route.fulfill({ status: 404 }), { times: 1 });
  await page.getByRole('link', { name: 'Settings' }).click();
  await missing;
  await expect(page.getByLabel('Workspace name')).toHaveValue('My workspace');

  await page.context().setOffline(true);
  await page.getByRole('link', { name: 'Files' }).click();
  await expect(page.getByText('This needs a connection')).toBeVisible();
  await page.context().setOffline(false);
  await expect(page.getByText('No files yet')).toBeVisible();
});
