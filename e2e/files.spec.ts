import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { heading, press } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { fileOf, pick, uploads } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';

const MB = 1024 * 1024;
const NAMES = ['報告書', 'تقرير', 'Отчёт #1', 'Résumé 100%', '📈 [draft]'];

async function act(page: Page, name: string, action: string) {
  await page.getByRole('button', { name: `Actions for ${name}`, exact: true }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

async function answer(page: Page, field: string, text: string) {
  await page.getByRole('dialog').getByLabel(field, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

const names = (page: Page) => page.getByRole('table', { name: 'Files' }).getByRole('rowheader');

test('the library is live past 100 files, with names in any script', async ({ team, openAs }) => {
  const ada = await openAs(team.owner, '/files');
  const ben = await openAs(await team.invite('Ben', 'viewer'), '/files');
  await expect(ben.getByText('No files yet')).toBeVisible();

  const files = Array.from({ length: 105 }, (_, index) =>
    fileOf(`${NAMES[index % 5]} ${index}.pdf`, `number ${index}`, 'application/pdf'),
  );
  await pick(ada, ...files);
  await expect(names(ben)).toHaveCount(105, { timeout: 120_000 });

  await ada.getByLabel('Search files').fill('resume 103');
  await expect(names(ada)).toHaveText(['Résumé 100% 103.pdf']);
  await act(ada, 'Résumé 100% 103.pdf', 'Make a copy');
  await act(ada, 'Résumé 100% 103 (copy).pdf', 'Rename');
  await expect(ada.getByLabel('Name', { exact: true })).toBeFocused();
  await ada.keyboard.insertText('履歴書 & co');
  await ada.keyboard.press('Enter');
  await ada.getByLabel('Search files').fill('報告');
  await ada.getByLabel('Select all files').check();
  await expectAccessible(ada);
  await ada.getByRole('button', { name: 'Move' }).click();
  await answer(ada, 'Folder', '日本/2026');
  await ada.getByLabel('Search files').clear();
  await act(ada, '日本', 'Rename');
  await answer(ada, 'Name', 'Japan');

  await test.step('a viewer downloads and shares the copy, which outlives its original', async () => {
    await act(ada, 'Résumé 100% 103.pdf', 'Delete');
    await ada.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
    await expect(ben.getByText('Résumé 100% 103.pdf')).toBeHidden();

    const downloading = ben.waitForEvent('download');
    await act(ben, '履歴書 & co.pdf', 'Download');
    expect((await downloading).suggestedFilename()).toBe('履歴書 & co.pdf');
    expect(await readFile(await (await downloading).path(), 'utf8')).toBe('number 103');

    await act(ben, '履歴書 & co.pdf', 'Share a link');
    await press(ben, 'Create link');
    const link = await ben.getByLabel('Link', { exact: true }).inputValue();
    await expect(ben.getByRole('listitem')).toContainText(/Ben · expires in (1 day|24 hours)/);
    await expectAccessible(ben);
    const shared = await fetch(link);
    expect(await shared.text()).toBe('number 103');
    expect(decodeURIComponent(shared.headers.get('content-disposition')!)).toContain('履歴書 & co');

    await press(ben, 'Revoke');
    await expect(ben.getByLabel('Link', { exact: true })).toBeHidden();
    await ben.goto(link);
    await expect(heading(ben, 'This link does not work')).toBeVisible();
    await ben.goBack();
  });

  await test.step('a teammate stays in a folder that is renamed', async () => {
    await ben.getByRole('link', { name: 'Japan' }).click();
    await ben.getByRole('link', { name: '2026' }).click();
    await act(ada, 'Japan', 'Rename');
    await answer(ada, 'Name', 'Nippon');
    await expect(ben.getByRole('navigation', { name: 'Folder' })).toContainText('Nippon');
    await expect(names(ben)).toHaveCount(21);
  });

  await act(ada, 'Nippon', 'Delete');
  await expect(ada.getByText('Delete the folder Nippon and its 21 files?')).toBeVisible();
});

test('an upload carries on after the network drops or its token expires', async ({
  team,
  openAs,
}) => {
  const page = await openAs(team.owner, '/files');
  const bytes = randomBytes(13 * MB);
  const starts: number[] = [];
  let hasDropped = false;
  let expired: string | undefined;
  await page.route('**/upload/resumable/*', async (route) => {
    const headers = route.request().headers();
    const start = headers['upload-offset'];
    if (Number(start) === 12 * MB) expired ??= headers.authorization;
    if (headers.authorization === expired) {
      return route.continue({ headers: { ...headers, authorization: `${expired}x` } });
    }
    if (Number(start) > 0 && !hasDropped) {
      hasDropped = true;
      await page.context().setOffline(true);
      return route.abort();
    }
    if (start) starts.push(Number(start) / MB);
    return route.continue();
  });

  await pick(page, fileOf('film.bin', bytes, 'application/octet-stream'));
  await expect.poll(() => hasDropped).toBe(true);
  await expect(uploads(page)).toContainText('Waiting for the network');
  await page.context().setOffline(false);

  await expect(names(page)).toHaveText(['film.bin']);
  expect(starts).toEqual([0, 6, 12]);
  const { storage_key } = (await team.owner.from('files').select().single()).data;
  const stored = await team.owner.storage.from('files').download(storage_key);
  expect(bytes.equals(Buffer.from(await stored.data!.arrayBuffer()))).toBe(true);
});

test('an uploaded page or SVG never runs', async ({ team, openAs }) => {
  const page = await openAs(team.owner, '/files');
  const script = `<script>localStorage.setItem('ran', 'yes')</script>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">${script}</svg>`;
  await pick(
    page,
    fileOf('page.html', script, 'text/html'),
    fileOf('logo.svg', svg, 'image/svg+xml'),
  );
  await expect(names(page)).toHaveCount(2);

  await page.getByRole('button', { name: 'logo.svg', exact: true }).click();
  const picture = page.getByRole('img', { name: 'logo.svg' });
  await expect(picture).toHaveJSProperty('naturalWidth', 40);
  // Unlike a blob's address, this one does not have the app's origin.
  await expect(picture).toHaveAttribute('src', /^data:/);
  await expectAccessible(page);

  async function withoutDownload(name: string) {
    const { data } = await team.owner.from('files').select().eq('name', name).single();
    const signed = await team.owner.storage.from('files').createSignedUrl(data.storage_key, 60);
    return signed.data!.signedUrl;
  }
  const pageLink = await withoutDownload('page.html');
  expect((await fetch(pageLink)).headers.get('content-type')).toBe('application/octet-stream');
  const tab = await page.context().newPage();
  await tab.goto(await withoutDownload('logo.svg'));
  await expect(tab.locator('svg')).toBeAttached();
  expect(await page.evaluate(() => localStorage.getItem('ran'))).toBeNull();
});
