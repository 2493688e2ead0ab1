import { call, storedRows } from '../tests/support/team.ts';
import { expectAccessible } from './support/axe.ts';
import { drop, fileOf, importButton, pick, uploads } from './support/files.ts';
import { expect, test } from './support/fixtures.ts';

const FIRST = `Order,Region,Amount,Note
A-1,North,100,x
A-2,South,200,y
A-3,North,300,z
A-4,West,400,x
A-5,West,500,y
A-6,South,60,y
`;
const SECOND = `Region,Order,Amount (net)
North,A-1,110
South,A-2,200
East,A-7,7
`;

test('a second file changes another browser’s chart, and can be restored', async ({
  server,
  team,
  openAs,
}) => {
  const ada = await openAs(team.owner);
  await pick(ada, fileOf('orders.csv', FIRST));
  await importButton(ada).click();
  await expect(ada).toHaveURL(/\/boards\//);
  const ben = await openAs(await team.invite('Ben', 'viewer'), ada.url());
  const total = ben.getByRole('figure', { name: 'Total Amount' });
  const chart = ben.getByRole('figure', { name: 'Amount by Region' });
  await expect(total).toContainText('1,560');

  const dataset = (await team.owner.from('datasets').select('id').single()).data!.id;
  await call(team.owner, 'edit_records', { dataset, rows: [{ id: 1, c3: 101 }], by_hand: true });

  await drop(ada, 'week 2.csv', SECOND);
  const preview = ada.getByRole('dialog', { name: 'week 2.csv' });
  await expect(preview).toContainText('Amount (net) looks like Amount renamed');
  await expect(preview.getByRole('group', { name: 'Match rows by' })).toContainText('Order');
  await expect(preview).toContainText('1 hand edit will be overwritten');
  await expect(preview).toContainText('A-1: Amount 101 → 110');
  await expect(preview).toContainText('The file has no Note');
  await preview.getByRole('radio', { name: 'Mirror' }).click();
  await expect(preview.getByRole('heading', { level: 3 })).toHaveText([
    '1 added',
    '1 changed',
    '4 removed',
  ]);
  await expect(preview).toContainText('will shrink from 6 to 3 rows');
  await expectAccessible(ada);

  await test.step('the preview follows what is edited while it is open', async () => {
    await call(team.owner, 'edit_records', { dataset, rows: [{ id: 2, c3: 201 }], by_hand: true });
    await expect(preview).toContainText('has changed since you opened this');
    await expect(preview).toContainText('2 hand edits will be overwritten');
  });
  const before = await storedRows(server, dataset);
  await importButton(ada).click();

  await expect(total).toContainText('317');
  await expect(chart).toContainText('East');
  await expect(chart).not.toContainText('West');
  expect(await storedRows(server, dataset)).toEqual([
    [1, { c1: 'A-1', c2: 'North', c3: 110, c4: 'x' }],
    [2, { c1: 'A-2', c2: 'South', c3: 200, c4: 'y' }],
    [7, { c1: 'A-7', c2: 'East', c3: 7 }],
  ]);

  await test.step('anywhere else, the same file is known, and would change nothing', async () => {
    await expect(uploads(ada)).toBeHidden();
    await ada.goto('/');
    await pick(ada, fileOf('week 2.csv', SECOND));
    await expect(preview.getByRole('radio', { name: 'Mirror' })).toBeChecked();
    await expect(preview).toContainText('0 added0 changed0 removed');
    await expect(preview).not.toContainText('renamed');
    await ada.keyboard.press('Escape');
  });

  await ada.goto(`/datasets/${dataset}`);
  await ada.getByRole('button', { name: 'History' }).click();
  const entries = ada.getByRole('complementary', { name: 'History' }).getByRole('listitem');
  await expect(entries.first()).toContainText('week 2.csvMirrored by Ada');
  await expectAccessible(ada);
  const downloading = ada.waitForEvent('download');
  await entries.first().getByRole('button', { name: 'Original' }).click();
  expect((await downloading).suggestedFilename()).toBe('week 2.csv');

  await call(team.owner, 'edit_records', { dataset, rows: [{ id: 7, c3: 8 }], by_hand: true });
  await entries.first().getByRole('button', { name: 'Restore' }).click();
  const warning = ada.getByRole('alertdialog', { name: 'Restore to before “week 2.csv”?' });
  await expect(warning).toContainText('4 added2 changed1 removed');
  await expect(warning).toContainText('1 hand edit will be lostA-7: Amount 8 → removed');
  await expect(warning).toContainText('The dataset has no key again');
  await expectAccessible(ada);
  await warning.getByRole('button', { name: 'Restore' }).click();
  await expect(total).toContainText('1,562');
  await expect(chart).toContainText('West');
  expect(await storedRows(server, dataset)).toEqual(before);
  await ada.getByRole('button', { name: 'Undo restore' }).click();
  await expect(total).toContainText('318');
});

test('bad keys and values hold an update back, and it waits its turn', async ({
  server,
  team,
  openAs,
}) => {
  const rows = [['a', 1]];
  const columns = { Code: 'text', Stock: 'number' };
  const dataset = await team.createDataset('Stock', columns, { key: ['Code'], rows });
  const page = await openAs(team.owner, `/datasets/${dataset}`);
  const preview = page.getByRole('dialog');

  await pick(page, fileOf('keys.csv', 'Code,Stock\na,1\nb,2\n,3\nb,4\n'));
  await expect(preview).toContainText('"b" is on lines 3 and 5');
  await expect(preview).toContainText('Fill in line 4');
  await expect(importButton(page)).toBeDisabled();
  await page.keyboard.press('Escape');

  const other = { dataset, import: crypto.randomUUID() };
  await pick(page, fileOf('values.csv', 'Code,Stock,Shelf\na,5,top\nb,lots,low\n'));
  await expect(preview).toContainText('"lots" on line 3');
  await expect(importButton(page)).toBeDisabled();
  await preview.getByLabel('Leave the values that do not fit blank').check();
  await call(team.owner, 'begin_import', { ...other, mode: 'merge', source: 'slow.csv' });
  await expect(preview).toContainText('Ada is importing slow.csv');
  await importButton(page).click();
  await expect(uploads(page)).toContainText('Waiting for another import');

  await call(team.owner, 'write_import_batch', { ...other, batch: 0, rows: '[{"c1":"c"}]' });
  await call(team.owner, 'finish_import', { ...other, batches: 1 });
  await expect(page.getByText('1 added, 1 changed')).toBeVisible();
  const cells = (await storedRows(server, dataset)).map(([, row]) => Object.values(row));
  expect(cells).toEqual([['a', 5, 'top'], ['c'], ['b', 'low']]);
});

test('a doubtful key or rename is asked about, and Undo takes the key back', async ({
  server,
  team,
  openAs,
}) => {
  const rows = [
    ['2026-03-01', 'Ann', 10],
    ['2026-03-02', 'Bob', 20],
    ['2026-03-03', 'Ann', 30],
  ];
  const columns = { 'Paid on': 'date', Payer: 'text', Amount: 'number' };
  const dataset = await team.createDataset('Payments', columns, { rows });
  const before = await storedRows(server, dataset);
  const key = async () => (await team.owner.from('datasets').select().single()).data.key_columns;
  const page = await openAs(team.owner, `/datasets/${dataset}`);
  const preview = page.getByRole('dialog');

  await pick(page, fileOf('more.csv', 'Paid on,Payer,Sum\n2026-03-03,Cy,5\n2026-03-04,Cy,6\n'));
  await expect(preview).toContainText('Does Paid on identify a row?');
  await expect(preview).toContainText('Is Sum the dataset’s Amount, renamed?');
  await expectAccessible(page);
  await preview.getByRole('button', { name: 'Yes, put it in Amount' }).click();
  await expect(preview).toContainText('Choose the columns that identify a row');
  await expect(importButton(page)).toBeDisabled();
  await preview.getByRole('button', { name: 'Match rows by Paid on' }).click();
  await importButton(page).click();
  await expect(page.getByText('1 added, 1 changed')).toBeVisible();
  expect(await key()).toEqual(['c1']);

  await page.getByRole('button', { name: 'Undo', exact: true }).last().click();
  await expect(page.getByText('Restored “Payments”')).toBeVisible();
  expect(await key()).toEqual([]);
  expect(await storedRows(server, dataset)).toEqual(before);
});
