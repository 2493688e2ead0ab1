import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { ageRunners } from '../tests/support/publishing.ts';
import { call } from '../tests/support/team.ts';
import { expectAccessible } from './support/axe.ts';
import { figure } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import { addRow, createShowcase, pairWall } from './support/wall.ts';

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };

test('an editor shares a filtered board, a visitor follows it, and revoking blanks it', async ({
  team,
  openAs,
  newBrowser,
}) => {
  const { sales } = await createShowcase(team, 40);
  const editor = await openAs(team.owner, `/boards/${sales}`);
  await figure(editor, 'Top sellers').getByRole('button', { name: /^1/ }).first().click();
  await expect(figure(editor, 'Rows')).not.toContainText('40');
  await editor.getByRole('button', { name: 'Share' }).click();

  const dialog = editor.getByRole('dialog');
  const preview = dialog.getByRole('region', { name: 'What visitors see' });
  await dialog.getByLabel('Name').fill('For the seller');
  await expect(preview.getByRole('heading', { level: 1 })).toHaveText('For the seller');
  await expect(dialog).toContainText('They are in “Latest orders”');
  const count = await preview
    .getByRole('figure', { name: 'Rows' })
    .locator('figcaption + div')
    .innerText();
  await expectAccessible(editor);

  await test.step('a refusal is in sight on a phone', async () => {
    const allow = (allowed: boolean) =>
      call(team.owner, 'allow_sharing', { workspace: team.workspace, allowed });
    await editor.setViewportSize(PHONE.viewport);
    await allow(false);
    await dialog.getByRole('button', { name: 'Create link' }).click();
    await expect(dialog.getByText('An owner has turned sharing off')).toBeInViewport();
    await allow(true);
  });
  await dialog.getByRole('button', { name: 'Create link' }).click();
  await expect(dialog).toContainText(/Seller is \w+Made by Ada .* never opened/);

  const visitor = await newBrowser(PHONE);
  const response = await visitor.goto(await dialog.getByLabel('Share link').inputValue());
  expect(response!.headers()['x-robots-tag']).toContain('noindex');
  await expect(visitor).toHaveTitle('For the seller');
  await expect(figure(visitor, 'Rows').locator('figcaption + div')).toHaveText(count);
  await expect(visitor.getByRole('status').first()).toHaveText('Live');
  expect(await visitor.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await figure(visitor, 'Revenue by day').tap();
  await expectAccessible(visitor);
  await visitor.setViewportSize({ width: 1280, height: 900 });
  await figure(visitor, 'Revenue by day').hover();
  await expect(dialog).toContainText('last opened');

  await test.step('an owner sees it, and turns sharing off and on', async () => {
    const settings = await editor.context().newPage();
    await settings.goto('/settings/sharing');
    await expect(settings.getByRole('listitem', { name: 'For the seller' })).toContainText('Sales');
    await settings.getByRole('switch').click();
    await expect(visitor.getByText('This link has been turned off.')).toBeVisible();
    await expect(settings.getByRole('listitem', { name: 'For the seller' })).not.toContainText(
      'Live',
    );
    await settings.getByRole('switch').click();
    await expect(settings.getByRole('switch')).toBeChecked();
    // Its own check comes within 30 seconds.
    await visitor.evaluate(() => dispatchEvent(new Event('online')));
    await expect(figure(visitor, 'Rows')).toBeVisible();
  });

  await test.step('a page that cannot reach the server says so, and keeps trying', async () => {
    await visitor.route('**/rpc/read_share', (route) => route.abort());
    await visitor.reload();
    await expect(visitor.getByText('The server cannot be reached.')).toBeVisible();
    await visitor.unrouteAll();
    await expect(figure(visitor, 'Rows')).toBeVisible();
  });

  await dialog.getByRole('button', { name: 'Revoke' }).click();
  await editor.getByRole('button', { name: 'Revoke link' }).click();
  await expect(visitor.getByText('This link has been turned off.')).toBeVisible();
  await expect(visitor.getByRole('figure')).toHaveCount(0);
});

test('only a link that was made for embedding shows in another site’s frame', async ({
  server,
  team,
  newBrowser,
}) => {
  const { sales } = await createShowcase(team, 40);
  const { data: widget } = await team.owner
    .from('widgets')
    .select('id')
    .eq('title', 'Rows')
    .single();
  const share = async (args: object) =>
    (await call(team.owner, 'create_share', { board: sales, ...args })).token;
  const [embedded, plain] = [await share({ embed: true, widget: widget!.id }), await share({})];
  const paths = [
    `/embed/${embedded}`,
    `/embed/${plain}`,
    `/share/${embedded}`,
    `/boards/${sales}`,
    '/wall',
  ];
  const frames = paths.map(
    (path) => `<iframe src="${server.url}${path}" width="400" height="240"></iframe>`,
  );
  const site = http.createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end(frames.join('')),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');

  const page = await newBrowser();
  await page
    .goto(`http://localhost:${(site.address() as AddressInfo).port}`)
    .finally(() => site.close());
  const frame = (index: number) => page.frameLocator('iframe').nth(index);
  await expect(frame(0).getByRole('figure')).toHaveText([/Rows40/]);
  await expect(frame(1).getByText('This link was not made for embedding.')).toBeVisible();
  const loaded = page.frames().filter((it) => it.url().startsWith(server.url));
  expect(loaded.map((it) => new URL(it.url()).pathname).toSorted()).toEqual(
    paths.slice(0, 2).toSorted(),
  );
});

test.describe(() => {
  test.use({ hasRunner: false });

  test('with the runner killed, a link, a screen and the settings say so, and recover', async ({
    server,
    team,
    newBrowser,
    openAs,
  }) => {
    const { dataset, sales } = await createShowcase(team, 40);
    const tv = await newBrowser();
    await pairWall(team, tv, [sales]);
    const member = await openAs(team.owner, '/screens');
    await expect(member.getByText('Screens here can read whole datasets')).toBeVisible();
    await expect(figure(tv, 'Rows')).toContainText('40');

    const runner = await server.startRunner();
    await expect(member.getByText('A screen is sent only what it shows.')).toBeVisible();
    const visitor = await newBrowser();
    await visitor.goto(
      `/share/${(await call(team.owner, 'create_share', { board: sales })).token}`,
    );
    await addRow(team, dataset);
    for (const page of [tv, visitor]) await expect(figure(page, 'Rows')).toContainText('41');

    runner.child.kill('SIGKILL');
    await runner.ended;
    await addRow(team, dataset);
    await ageRunners(server);
    await member.goto('/settings');
    await expect(member.getByText('Not running')).toBeVisible();
    for (const page of [tv, visitor]) {
      // Their own check comes within 30 seconds.
      await page.evaluate(() => dispatchEvent(new Event('online')));
      await expect(page.getByText(/^Not updated since \d\d:\d\d$/)).toBeVisible();
      await expect(figure(page, 'Rows')).toContainText('41');
    }

    await server.startRunner();
    for (const page of [tv, visitor]) {
      await expect(figure(page, 'Rows')).toContainText('42');
      await expect(page.getByText('Not updated since')).toBeHidden();
    }
  });
});
