import type { Page } from '@playwright/test';
import { call, storedRows } from '../tests/support/team.ts';
import { expectAccessible } from './support/axe.ts';
import { figure } from './support/boards.ts';
import { drop, fileOf, importButton, pick, uploads } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';

const MESSY = `Sales report

Day;Shop;Takings;Staff;Note
03/04/2026;Köln;1.250,50;4;a
04/04/2026;Bonn;980,00;tbd;b
05/04/2026;Köln;1.100,25;5;c
06/04/2026;Bonn;70,00;3;d
`;

function manyRows(count: number) {
  return ['Id,Units', ...Array.from({ length: count }, (_, id) => `${id},${id % 7}`)].join('\n');
}

/** Lets an import's first batch through and keeps the next waiting, as a slow line would. */
async function stallAfterFirstBatch(page: Page) {
  const { promise: released, resolve: release } = withResolvers();
  await page.route('**/rpc/write_import_batch', async (route) => {
    if (route.request().postDataJSON().batch > 0) await released;
    await route.continue().catch(() => {});
  });
  return release;
}

function withResolvers() {
  let resolve = () => {};
  const promise = new Promise<void>((settle) => (resolve = settle));
  return { promise, resolve };
}

test('the preview asks, says what each change does, and leads to a board', async ({
  server,
  team,
  openAs,
}) => {
  const page = await openAs(team.owner);
  await pick(page, fileOf('shop_sales.csv', MESSY));
  const preview = page.getByRole('dialog', { name: 'shop_sales.csv' });

  await expect(preview.getByLabel('Separator')).toHaveValue('semicolon');
  await expect(preview.getByLabel('Header row')).toHaveValue('3');
  await expect(preview.getByLabel('Type of Takings')).toHaveValue('number');
  await expect(importButton(page)).toBeDisabled();
  await expectAccessible(page);

  await preview.getByRole('button', { name: 'month first' }).click();
  await expect(preview).toContainText('"2026-04-03" on line 4 became "2026-03-04"');
  await preview.getByLabel('Date order').selectOption('Day first');
  await preview.getByRole('button', { name: 'Convert anyway' }).click();
  await expect(preview).toContainText('1 value will be left blank: "tbd" on line 5');
  await expect(preview.getByLabel('Main measure')).toHaveValue(/Takings/);
  await preview.getByLabel('Shown as').selectOption('An average');
  await preview.getByLabel('Keep Note').uncheck();
  await preview.getByLabel('Name of Shop').fill('City');
  await importButton(page).click();

  await expect(page).toHaveURL(/\/boards\//);
  await expect(page.getByRole('figure', { name: 'Rows' })).toContainText('4');
  await expect(page.getByRole('figure', { name: 'Average Takings', exact: true })).toBeVisible();
  const dataset = (await team.owner.from('datasets').select().single()).data;
  expect(dataset.name).toBe('Shop sales');
  expect(dataset.columns.map(({ name }) => name)).toEqual(['Day', 'City', 'Takings', 'Staff']);
  expect((await storedRows(server, dataset.id)).slice(0, 2)).toEqual([
    [1, { c1: '2026-04-03', c2: 'Köln', c3: 1250.5, c4: 4 }],
    [2, { c1: '2026-04-04', c2: 'Bonn', c3: 980 }],
  ]);

  const originals = async () => (await team.owner.from('files').select()).data!;
  await expect.poll(originals).toHaveLength(1);
  const kept = await team.owner.storage.from('files').download((await originals())[0].storage_key);
  expect(await kept.data!.text()).toBe(MESSY);

  await test.step('next week’s file is read the same way, with no questions', async () => {
    await drop(page, 'next.csv', MESSY.replace('980,00;tbd', '990,00;2'));
    await expect(page.getByRole('dialog')).toContainText('Read with last time’s settings');
    await expect(page.getByRole('dialog')).toContainText('1 changed');
    await expect(importButton(page)).toBeEnabled();
    await page.keyboard.press('Escape');
  });

  await test.step('a pasted range is a file too', async () => {
    await page.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', 'Team\tPoints\nReds\t3\nBlues\t5\n');
      document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    });
    await importButton(page).click();
    await expect(page.getByRole('figure', { name: 'Total Points' })).toContainText('8');
  });
});

test('a teammate sees progress, a cancelled import and a closed tab, and no rows', async ({
  server,
  team,
  openAs,
}) => {
  const ada = await openAs(team.owner);
  const release = await stallAfterFirstBatch(ada);
  await pick(ada, fileOf('big.csv', manyRows(40_000)));
  await importButton(ada).click();
  await expect(uploads(ada).getByRole('progressbar')).toHaveAttribute('aria-valuenow', '25');

  const ben = await openAs(await team.invite('Ben', 'viewer'));
  await expect(uploads(ben)).toContainText('Ada · Importing 25%');
  await expect(ben.getByRole('progressbar', { name: 'big.csv' })).toBeVisible();
  await expectAccessible(ben);

  await uploads(ada).getByRole('button', { name: 'Cancel' }).click();
  release();
  await expect(uploads(ben)).toContainText('Cancelled');
  await expect(uploads(ben)).toBeHidden();
  expect(await server.sql('select id from private.datasets')).toEqual([]);

  await stallAfterFirstBatch(ada);
  await pick(ada, fileOf('again.csv', manyRows(20_000)));
  await importButton(ada).click();
  await expect(uploads(ben)).toContainText('Importing 50%');
  const warned = ada.waitForEvent('dialog');
  await ada.close({ runBeforeUnload: true });
  expect((await warned).type()).toBe('beforeunload');
  await (await warned).accept();

  await expect(uploads(ben)).toContainText('Ada · Interrupted');
  expect((await team.owner.from('datasets').select()).data).toEqual([]);
  expect((await team.owner.from('records').select()).data).toEqual([]);

  await pick(ben, fileOf('mine.csv', manyRows(2)));
  await expect(ben.getByText('Viewers cannot add files')).toBeVisible();
});

test('whoever sends a large new file does not read it back, and follows it like anyone else', async ({
  team,
  openAs,
}) => {
  const ada = await openAs(team.owner);
  const pagesRead: string[] = [];
  ada.on('request', (request) => {
    if (/\/read_(records|snapshot_part)$/.test(request.url())) pagesRead.push(request.url());
  });
  await pick(ada, fileOf('big.csv', manyRows(42_000)));
  await importButton(ada).click();
  const total = (page: Page) => page.getByRole('figure', { name: 'Total Units' });
  await expect(total(ada)).toContainText('126,000');

  const { id: dataset } = (await team.owner.from('datasets').select().single()).data;
  await expect
    .poll(() => call(team.owner, 'read_snapshot', { dataset }), { timeout: 60_000 })
    .not.toBeNull();
  const ben = await openAs(await team.invite('Ben', 'viewer'));
  // His own rows can then come only from the runner's snapshot.
  await ben.route('**/rpc/read_records', (route) => route.abort());
  await ben.route('**/rpc/read_board_results', (route) => route.abort());
  await ben.goto(ada.url());
  // These hold 0 and 6, so the total is right only if both browsers agree on the rows' ids.
  await call(team.owner, 'edit_records', { dataset, rows: [{ id: 1, c2: 10 }], remove: [42_000] });
  for (const page of [ada, ben]) await expect(total(page)).toContainText('126,004');

  await ada.reload();
  await expect(total(ada)).toContainText('126,004');
  expect(pagesRead).toEqual([]);
});

test('each bad file gets its cause, and a PDF goes to the library', async ({
  server,
  team,
  openAs,
}) => {
  const page = await openAs(team.owner);
  const bad = [
    [fileOf('empty.csv', ''), 'The file is empty'],
    [
      fileOf('noise.csv', Buffer.from([0, 1, 2, 3, 0, 0, 255, 7, 0, 9, 1, 2, 3])),
      /binary|not text/,
    ],
    [fileOf('quote.csv', 'a,b\n1,2\n3,"four\n5,6\n'), 'line 3'],
    [fileOf('old.xls', Buffer.from([0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1])), 'old Excel format'],
    [fileOf('cut.xlsx', Buffer.from([0x50, 0x4b, 3, 4, 20, 0, 0, 0])), /damaged|cut/],
    [fileOf('deep.json', `[${'{"a":'.repeat(40)}1${'}'.repeat(40)}]`), '32'],
  ] as const;
  const pdf = fileOf('report.pdf', '%PDF-1.7', 'application/pdf');
  await pick(page, ...bad.map(([file]) => file), pdf);

  for (const [{ name }, cause] of bad) {
    const dialog = page.getByRole('dialog', { name });
    await expect(dialog.getByRole('alert')).toContainText(cause);
    await expect(importButton(page)).toBeHidden();
    await dialog.getByRole('button', { name: /Skip|Cancel/ }).click();
  }
  await expect
    .poll(async () => (await team.owner.from('files').select('name')).data)
    .toEqual([{ name: 'report.pdf' }]);
  expect(await server.sql('select id from private.datasets')).toEqual([]);

  await test.step('an original that Storage refuses does not hold the data back', async () => {
    await server.sql(`update storage.buckets set file_size_limit = 10 where id = 'files'`);
    await pick(page, fileOf('sizes.csv', manyRows(30)));
    await importButton(page).click();
    await expect(page.getByText('the original of “sizes.csv” was not kept')).toBeVisible();
    await expect(page.getByRole('figure', { name: 'Rows' })).toContainText('30');
  });
});

test('the sample makes a full board, and ticks until it is stopped', async ({ team, openAs }) => {
  const page = await openAs(team.owner);
  await page.getByRole('button', { name: 'Try sample data' }).click();
  await expect(page.getByRole('figure', { name: 'Best sellers' })).toContainText('Rain shell');
  await expect(page.getByRole('figure', { name: 'Quota', exact: true })).toContainText(
    /pace|reached/,
  );
  await expect(figure(page, 'Percent of quota')).toContainText(/New Zealand.*0%/);

  const { row_count } = (
    await team.owner.from('datasets').select().eq('name', 'Sample orders').single()
  ).data;
  await page.getByRole('button', { name: 'Start live orders' }).click();
  const latest = page.getByRole('figure', { name: 'Latest orders' });
  await latest.scrollIntoViewIfNeeded();
  await expect(latest).toContainText(`SO-${10_002 + row_count}`);
  await page.getByRole('button', { name: 'Stop live orders' }).click();
  await expect(page.getByRole('button', { name: 'Start live orders' })).toBeVisible();
});
