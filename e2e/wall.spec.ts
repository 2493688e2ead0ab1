import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { call } from '../tests/support/team.ts';
import { expectAccessible } from './support/axe.ts';
import { createBoard, figure } from './support/boards.ts';
import { cachedDatasets } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';
import {
  addRow,
  boardName,
  createCountBoard,
  createShowcase,
  pairingCode,
  pairWall,
  rotatesThrough,
  stepTo,
} from './support/wall.ts';

const HOUR = 3_600_000;

async function chooseAction(app: Page, name: string) {
  await app.getByRole('button', { name: 'More actions' }).click();
  await app.getByRole('menuitem', { name }).click();
}

test.describe('with no runner', () => {
  test.use({ hasRunner: false });

  test('on plain HTTP, a screen pairs from a phone, stays paired, and is revoked', async ({
    server,
    team,
    newBrowser,
    openAs,
  }) => {
    const baseURL = server.url.replace('127.0.0.1', 'tallywall.test');
    const rows = Array.from({ length: 10_000 }, (_, number) => [number]);
    const dataset = await team.createDataset('Orders', { Total: 'number' }, { rows });
    const board = await createCountBoard(team, 'Sales', dataset);

    const first = await newBrowser({ baseURL, viewport: { width: 1280, height: 720 } });
    await first.goto('/wall');
    expect(await first.evaluate(() => isSecureContext)).toBe(false);
    await expect(pairingCode(first)).toHaveText(/^[A-Z\d]{6}$/);
    await expect(first.getByRole('img', { name: 'QR code' }).locator('path')).toBeVisible();
    await expectAccessible(first);
    const code = (await pairingCode(first).textContent())!;

    const viewport = { width: 390, height: 800 };
    const phone = await openAs(team.owner, `/screens?pair=${code}`, { baseURL, viewport });
    const field = phone.getByLabel('Pairing code');
    await expect(field).toHaveValue(code);
    await field.fill('000000');
    await field.press('Enter');
    await expect(phone.getByRole('alert')).toContainText('No screen is showing that code');
    await field.fill(code.toLowerCase());
    await phone.getByRole('button', { name: 'Pair screen' }).click();

    await expect(figure(first, 'Rows')).toContainText('10,000');
    const card = phone.getByRole('article', { name: 'Screen 1' });
    await expect(card).toContainText(/Online.*Showing\s*Sales.*1280 × 720/);
    await expectAccessible(phone);

    await addRow(team, dataset);
    await call(team.owner, 'update_board', { board, patch: { name: 'Sales today' } });
    await expect(figure(first, 'Rows')).toContainText('10,001');
    await expect(boardName(first)).toHaveText('Sales today');

    const tv = await test.step('the browser restarts, and has lost its login', async () => {
      await first.evaluate(() => localStorage.removeItem('tallywall-screen'));
      const storageState = await first.context().storageState();
      await first.close();
      await addRow(team, dataset);
      const page = await newBrowser({ baseURL, storageState });
      await page.goto('/wall');
      await expect(figure(page, 'Rows')).toContainText('10,002');
      return page;
    });

    await expect.poll(() => cachedDatasets(tv)).toBe(1);
    await chooseAction(phone, 'Revoke');
    await phone.getByRole('button', { name: 'Revoke screen' }).click();
    await expect(pairingCode(tv)).toBeVisible();
    await expect(tv.getByRole('figure')).toHaveCount(0);
    await expect.poll(() => cachedDatasets(tv)).toBe(0);
    await expect(phone.getByText('No screens yet')).toBeVisible();

    await field.fill((await pairingCode(tv).textContent())!);
    await field.press('Enter');
    await expect(figure(tv, 'Rows')).toContainText('10,002');
  });
});

test('an editor controls a screen whose clock is wrong', async ({
  server,
  team,
  newBrowser,
  openAs,
}) => {
  const orders = await team.createDataset(
    'Orders',
    { Total: 'number' },
    { rows: [[100], [200], [300], [400]] },
  );
  const returns = await team.createDataset('Returns', { Total: 'number' }, { rows: [[1], [2]] });
  await createCountBoard(team, 'Returns', returns);
  await createBoard(team, 'Notice', []);
  await createCountBoard(team, 'Sales', orders);
  const tv = await newBrowser();
  await tv.clock.setSystemTime(Date.now() + 50 * HOUR);
  const renewals: string[] = [];
  tv.on('request', (it) => it.url().includes('/auth/v1/token') && renewals.push(it.url()));
  const control = await pairWall(team, tv);
  const app = await openAs(team.owner, '/screens');
  const card = app.getByRole('article');
  const dialog = app.getByRole('dialog').first();

  await expect(figure(tv, 'Rows')).toContainText('4');
  const clock = Date.parse((await tv.locator('time').getAttribute('datetime'))!);
  expect(Math.abs(clock - Date.now())).toBeLessThan(HOUR);

  await test.step('playlist, filter and theme', async () => {
    await card.getByRole('button', { name: 'Playlist' }).click();
    await dialog.getByLabel('Add a board').selectOption('Notice');
    await dialog.getByLabel('Seconds for Sales').fill('2');
    await dialog.getByLabel('Seconds for Notice').fill('3600');
    await dialog.getByRole('radio', { name: 'Light' }).click();
    await dialog.getByRole('button', { name: 'Filter', exact: true }).click();
    await app.getByRole('button', { name: /Add (a )?(condition|filter)/ }).click();
    await app.getByLabel('Column', { exact: true }).selectOption('Total');
    await app.getByLabel('Operator').selectOption('gt');
    await app.getByLabel('Value', { exact: true }).fill('150');
    await expect(dialog).toContainText(/Total .* 150/);
    await app.keyboard.press('Escape');
    await dialog.getByRole('button', { name: 'Save' }).click();
    await expect(dialog.getByRole('alert')).toContainText('seconds from 5 to 86,400');
    await expectAccessible(app);
    await dialog.getByLabel('Seconds for Sales').fill('5');
    await dialog.getByRole('button', { name: 'Save' }).click();

    await expect(tv.getByText('This board is empty')).toBeVisible();
    await expect(tv.locator('[data-theme=light]')).toBeVisible();
    await tv.keyboard.press('Space');
    await stepTo(tv, 'Sales', 'ArrowLeft');
    await expect(tv.getByText('Paused')).toBeVisible();
    await expect(figure(tv, 'Rows')).toContainText('3');
    await expect(tv.getByRole('banner')).toContainText(/Total .* 150/);
    await expect(card).toContainText('Sales (paused)');
    await control('update_screen', { view: {} });
  });

  await test.step('show now', async () => {
    await card.getByRole('button', { name: 'Show now' }).click();
    await dialog.getByLabel('Board').selectOption('Returns');
    await dialog.getByRole('button', { name: 'Show now' }).click();
    await expect(boardName(tv)).toHaveText('Returns');
    await expect(figure(tv, 'Rows')).toContainText('2');
    await card.getByRole('button', { name: 'Back to playlist' }).click();
    await expect(boardName(tv)).toHaveText('Sales');
  });

  await test.step('announce', async () => {
    await card.getByRole('button', { name: 'Announce' }).click();
    await dialog.getByLabel('Message').fill('<b>Cake</b> at three');
    await dialog.getByRole('button', { name: 'Announce' }).click();
    await expect(tv.getByText('<b>Cake</b> at three')).toBeVisible();
    await control('announce_on_screen', { message: 'The cake is gone', seconds: 1 });
    await expect(tv.getByText(/cake/i)).toBeHidden();
  });

  await test.step('identify and reload', async () => {
    await card.getByRole('button', { name: 'Screen 1' }).click();
    await card.getByLabel('Screen name').fill('Reception');
    await app.keyboard.press('Enter');
    await chooseAction(app, 'Identify');
    await expect(tv.getByText('This screen is Reception')).toBeVisible();
    await Promise.all([tv.waitForEvent('load'), chooseAction(app, 'Reload')]);
    await expect(card).not.toContainText('paused');
  });
  expect(renewals).toEqual([]);

  await tv.close();
  await server.sql(`update private.screens set seen_at = now() - interval '2 hours' where true`);
  await control('identify_screen');
  await expect(card).toContainText('Last seen 2 hours ago');
});

/** From now on, notes every frame in which the board is missing, loading or has an undrawn widget. */
function watchFrames(tv: Page) {
  return tv.evaluateHandle(() => {
    const faults = new Set<string>();
    const look = () => {
      const figures = [...document.querySelectorAll('[data-slide][aria-hidden=false] figure')];
      if (figures.length === 0) faults.add('no board');
      for (const it of figures) {
        const body = it.querySelector(':scope > div')!;
        const isDrawn = body.textContent || body.querySelector('img');
        if (it.ariaBusy === 'true' || !isDrawn) faults.add(it.ariaLabel!);
      }
      requestAnimationFrame(look);
    };
    look();
    return faults;
  });
}

test('every kind of widget rotates in ready, fills any screen, and fits the download budget', async ({
  team,
  newBrowser,
}) => {
  const { sales, operations } = await createShowcase(team);
  const tv = await newBrowser();
  const scripts = new Set<string>();
  tv.context().on('request', (it) => it.url().endsWith('.js') && scripts.add(it.url()));
  await pairWall(team, tv, [operations, sales]);
  await rotatesThrough(tv, 2);
  await stepTo(tv, 'Sales');
  await expect(figure(tv, 'Latest orders')).toContainText(/The first 200 of 600 rows1–\d+ of 200/);
  await expectAccessible(tv);

  const faults = await watchFrames(tv);
  for (const name of ['Operations', 'Sales', 'Operations', 'Sales']) await stepTo(tv, name);
  expect(await faults.evaluate((it) => [...it])).toEqual([]);
  await expect(figure(tv, 'Latest orders')).toContainText(/\d\d+–\d+ of 200|[2-9]–\d+ of 200/);
  await expect(tv.getByRole('button')).toHaveCount(0);

  for (const [width, height] of [
    [1280, 720],
    [1920, 1080],
    [3840, 2160],
    [1080, 1920],
  ] as const) {
    await tv.setViewportSize({ width, height });
    const measure = () =>
      tv.evaluate(() => {
        const figures = [...document.querySelectorAll('figure')];
        const boxes = figures.map((it) => it.getBoundingClientRect());
        const share = (edge: 'right' | 'bottom', of: number) =>
          Math.max(...boxes.map((box) => box[edge])) / of;
        const shares = [share('right', innerWidth), share('bottom', innerHeight)];
        const { scrollWidth, scrollHeight } = document.documentElement;
        const text = parseFloat(getComputedStyle(figures[0]!).fontSize);
        return {
          figures: figures.length,
          fills: shares.every((it) => it > 0.95 && it < 1),
          scrolls: scrollWidth > innerWidth || scrollHeight > innerHeight,
          isReadable: text > Math.min(innerWidth, innerHeight) / 65,
        };
      });
    await expect
      .poll(measure)
      .toEqual({ figures: 8, fills: true, scrolls: false, isReadable: true });
  }

  let bytes = 0;
  for (const script of scripts) bytes += gzipSync(await (await fetch(script)).arrayBuffer()).length;
  expect([...scripts].join()).not.toContain('.worker');
  expect(bytes).toBeLessThan(300_000);
});
