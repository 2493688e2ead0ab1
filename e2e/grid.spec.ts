import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { call, storedRows, type Team } from '../tests/support/team.ts';
import { connectionOf } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { expect, test } from './support/fixtures.ts';
import {
  activeCell,
  cell,
  cellEditor,
  chooseFromColumnMenu,
  columnCells,
  editCell,
  pasteText,
} from './support/grid.ts';

function createOrders(team: Team) {
  return team.createDataset(
    'Orders',
    { Item: 'text', Price: 'number', Units: 'number', Day: 'date' },
    {
      key: ['Item'],
      rows: [
        ['Apples', 2.5, 10, '2026-03-01'],
        ['Pears', 4, 20, '2026-03-02'],
        ['=Plums', 1.25, 30, '2026-03-03'],
      ],
    },
  );
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

test('two people edit together', async ({ server, team, openAs }) => {
  const dataset = await createOrders(team);
  const ada = await openAs(team.owner, `/datasets/${dataset}`);
  const ben = await openAs(await team.invite('Ben'), `/datasets/${dataset}`);
  await expect(cell(ben, 1, 1)).toHaveText('Apples');

  await test.step('an edit shows who makes it, and flashes for the other', async () => {
    await cell(ada, 2, 2).click();
    await expect(cell(ben, 2, 2).locator('[data-visitor="Ada"]')).toBeVisible();
    await ada.keyboard.type('4.75');
    await expect(cell(ben, 2, 2).locator('[data-visitor="Ada is typing…"]')).toBeVisible();
    await press(ada, 'Enter');
    await expect(cell(ben, 2, 2)).toHaveText('4.75');
    await expect(cell(ben, 2, 2).locator('.flash')).toBeAttached();
    await expect(ada.getByRole('grid').locator('.flash')).toHaveCount(0);
    await expect(activeCell(ada)).toHaveText('1.25');
  });

  await test.step('text in a number cell is refused, and kept', async () => {
    await ada.keyboard.type('cheap');
    await press(ada, 'Enter');
    await expect(ada.getByRole('alert').filter({ hasText: 'is not a number' })).toContainText(
      'cheap',
    );
    await cell(ada, 1, 1).click();
    await expect(cellEditor(ada)).toHaveValue('cheap');
    await expectAccessible(ada);
    await press(ada, 'Escape');
    await expect(activeCell(ada)).toHaveText('1.25');
  });

  await test.step('an open editor keeps its text and its row', async () => {
    await ada.getByRole('button', { name: 'Units', exact: true }).click();
    await expect(ada.getByRole('columnheader', { name: 'Units' })).toHaveAttribute(
      'aria-sort',
      'ascending',
    );
    await cell(ada, 1, 2).click();
    await ada.keyboard.type('3');
    await editCell(ben, 1, 2, '9');
    await editCell(ben, 1, 3, '99');
    await expect(cellEditor(ada)).toHaveAccessibleName('Price, row 3');
    await ada.keyboard.type('.5');
    await press(ada, 'Tab');
    await expect(cell(ben, 1, 2)).toHaveText('3.5');
    await expect(activeCell(ada)).toHaveText('99');
    await chooseFromColumnMenu(ada, 'Units', 'Stop sorting');
  });

  await test.step('undo spares what someone else changed since', async () => {
    await editCell(ben, 1, 2, '7');
    await expect(cell(ada, 1, 2)).toHaveText('7');
    await press(ada, 'Control+z', 'Control+z');
    await expect(columnCells(ben, 2)).toHaveText(['7', '4', '1.25']);
    await press(ada, 'Control+y');
    await expect(columnCells(ben, 2)).toHaveText(['7', '4.75', '1.25']);
  });

  await test.step('a paste is all or nothing, and adds rows past the end', async () => {
    await cell(ada, 3, 1).click();
    await pasteText(ada, 'Figs\t6\nKiwis\tfree\n');
    await expect(ada.getByText(/Row 4, Price: .free. is not a number/)).toBeVisible();
    await pasteText(ada, 'Figs\t6\nKiwis\t$1,200\n');
    await expect(columnCells(ben, 1)).toHaveText(['Apples', 'Pears', 'Figs', 'Kiwis']);
    await expect(ada.locator('[role=gridcell][aria-selected=true]')).toHaveText([
      'Figs',
      '6',
      'Kiwis',
      '1,200',
    ]);
    await press(ada, 'Control+z');
    await expect(columnCells(ben, 1)).toHaveText(['Apples', 'Pears', '=Plums']);
  });

  await test.step('a range is cut and pasted by keyboard', async () => {
    await cell(ada, 1, 3).click();
    await press(ada, 'Shift+ArrowDown', 'Control+x', 'ArrowLeft', 'Control+v');
    await expect(columnCells(ben, 3)).toHaveText(['', '', '30']);
    await expect(columnCells(ben, 2)).toHaveText(['99', '20', '1.25']);
  });

  await test.step('a row added offline keeps its editor when it gets its id', async () => {
    await ada.context().setOffline(true);
    await ada.getByRole('button', { name: 'Add row' }).click();
    await ada.keyboard.type('Limes');
    await press(ada, 'Tab', '8');
    await ada.context().setOffline(false);
    await expect(cell(ben, 4, 1)).toHaveText('Limes');
    await expect(ben.getByRole('row', { name: 'Limes' })).toHaveClass(/flash/);
    await press(ada, '0', 'Enter');
    await expect(cell(ben, 4, 2)).toHaveText('80');
  });

  await test.step('a deleted row says so to its editor, and comes back on undo', async () => {
    await cell(ben, 2, 3).click();
    await ben.keyboard.type('5');
    await cell(ada, 2, 0).click();
    await ada.getByRole('button', { name: 'Delete 1 row' }).click();
    await expect(ben.getByText('This row was deleted.')).toBeVisible();
    await press(ben, 'Enter');
    await expect(cellEditor(ben)).toHaveValue('5');
    await press(ben, 'Escape');
    await press(ada, 'Control+z');
    await expect(columnCells(ben, 1)).toHaveText(['Apples', '=Plums', 'Limes', 'Pears']);
  });

  await test.step('a refused edit rolls back, and its text returns to the editor', async () => {
    await cell(ada, 1, 1).dblclick();
    await cellEditor(ada).fill('Pears');
    await press(ada, 'Enter');
    await expect(ada.getByText('Another row already has the key Pears')).toBeVisible();
    await expect(cellEditor(ada)).toHaveValue('Pears');
    await press(ada, 'Escape');
    await expect(cell(ada, 1, 1)).toHaveText('Apples');
  });

  expect((await storedRows(server, dataset)).map(([, cells]) => cells)).toEqual([
    { c1: 'Apples', c2: 99, c4: '2026-03-01' },
    { c1: '=Plums', c2: 1.25, c3: 30, c4: '2026-03-03' },
    { c1: 'Limes', c2: 80 },
    { c1: 'Pears', c2: 20, c4: '2026-03-02' },
  ]);
});

test('an edit lands on its row, in its order, or comes back', async ({ server, team, openAs }) => {
  const rows = ['Ann', 'Bob', 'Cat', 'Dan', 'Eve'].map((name, index) => [name, 'Open', index + 1]);
  const columns = { Name: 'text', State: 'text', Hours: 'number' };
  const dataset = await team.createDataset('Tasks', columns, { rows });
  // On plain HTTP, where tabs have no locks and no clipboard API.
  const baseURL = server.url.replace('127.0.0.1', 'tallywall.test');
  const page = await openAs(team.owner, `/datasets/${dataset}`, { baseURL });
  expect(await page.evaluate('isSecureContext')).toBe(false);
  const stored = async () =>
    (await storedRows(server, dataset)).map(([, { c1, c2, c3 }]) => [c1, c2, c3].join(' '));

  await test.step('a row edited out of the filter stays until it is left', async () => {
    await page.getByRole('button', { name: 'Filter' }).click();
    await page.getByRole('button', { name: 'Add condition' }).click();
    await page.getByRole('dialog').getByRole('combobox').first().selectOption('State');
    await page.getByRole('dialog').getByRole('combobox').nth(1).selectOption('contains');
    await page.getByRole('dialog').getByLabel('Value').fill('Open');
    await press(page, 'Escape');
    await cell(page, 1, 2).click();
    await page.keyboard.type('Done');
    await press(page, 'Tab');
    await expect(page.getByText('4 of 5 rows')).toBeVisible();
    await expect(cell(page, 1, 2)).toHaveText('Done');
    await press(page, '8', '8', 'Enter');
    await expect(columnCells(page, 1)).toHaveText(['Bob', 'Cat', 'Dan', 'Eve']);
    await expect(activeCell(page)).toHaveText('2');
    await expect.poll(stored).toContain('Ann Done 88');
  });

  await test.step('so does one edited out of its order', async () => {
    await page.getByRole('button', { name: 'Hours', exact: true }).click();
    await cell(page, 1, 3).click();
    await press(page, '9', 'Shift+Tab');
    await expect(columnCells(page, 3)).toHaveText(['9', '3', '4', '5']);
    await press(page, 'ArrowDown');
    await expect(columnCells(page, 1)).toHaveText(['Cat', 'Dan', 'Eve', 'Bob']);
  });

  await test.step('Ctrl+Delete spares the neighbour of a row that was just deleted', async () => {
    await call(team.owner, 'edit_records', { dataset, remove: [3] });
    await expect(cell(page, 1, 1)).toHaveText('Dan');
    await press(page, 'Control+Delete');
    await expect(page.getByText('The selected row no longer exists.')).toBeVisible();
    await press(page, 'ArrowDown', 'Control+Delete');
    await expect(columnCells(page, 1)).toHaveText(['Eve', 'Bob']);
    await expect(cell(page, 1, 2)).toHaveAttribute('data-active');
  });

  await test.step('what a closed tab left is sent by another, ahead of its own', async () => {
    const other = await page.context().newPage();
    await other.goto(page.url());
    await expect(cell(other, 3, 1)).toHaveText('Eve');
    await page.context().setOffline(true);
    await editCell(other, 3, 3, '333');
    await editCell(other, 1, 3, '111');
    await expect(columnCells(page, 3)).toHaveText(['9', '333']);
    await other.close();
    await editCell(page, 2, 3, '444');
    await expect(connectionOf(page)).toHaveText('Offline, 3 edits waiting');
    await page.context().setOffline(false);
    await expect(connectionOf(page)).toHaveText('Live');
    await expect.poll(stored).toEqual(['Ann Done 111', 'Bob Open 9', 'Eve Open 444']);
  });

  await test.step('a paste over a deleted row keeps the rest, and hands that back', async () => {
    await page.context().setOffline(true);
    await cell(page, 1, 2).click();
    await pasteText(page, 'Open late\t10\nOpen soon\t20\n');
    await expect(cell(page, 1, 3)).toHaveText('10');
    await call(team.owner, 'edit_records', { dataset, remove: [5] });
    await page.context().setOffline(false);
    await expect(page.getByText('Part of your change was not saved')).toBeVisible();
    const copied = page.evaluate(
      `new Promise((resolve) => addEventListener('copy', ({ target }) => resolve(target.value)))`,
    );
    await page.getByRole('button', { name: 'Copy', exact: true }).click();
    expect(await copied).toBe('Open soon\t20');
    expect(await stored()).toEqual(['Ann Done 111', 'Bob Open late 10']);
  });
});

test('an editor shapes a dataset, and a viewer reads and exports it', async ({ team, openAs }) => {
  const dataset = await createOrders(team);
  const ada = await openAs(team.owner, `/datasets/${dataset}`);
  const vic = await openAs(await team.invite('Vic', 'viewer'), `/datasets/${dataset}`);

  await test.step('a viewer is told why nothing can be edited', async () => {
    await cell(vic, 1, 2).click();
    await press(vic, '5', 'Delete');
    await expect(vic.getByText('Viewers cannot edit.')).toBeVisible();
    await expect(vic.getByRole('grid')).toHaveAttribute('aria-readonly', 'true');
    await expect(cellEditor(vic)).toBeHidden();
    await expect(cell(vic, 1, 2)).toHaveText('2.5');
  });

  await test.step('a formula is completed, checked and previewed', async () => {
    await ada.getByRole('button', { name: 'Add column' }).click();
    await ada.getByRole('menuitem', { name: 'Computed column' }).click();
    const dialog = ada.getByRole('dialog');
    await dialog.getByLabel('Name').fill('Total');
    const formula = dialog.getByRole('textbox', { name: 'Formula' });
    await formula.fill('[Price] * [Item]');
    await expect(dialog.getByRole('alert')).toHaveText(
      'This is text, but a number is needed here.',
    );
    await expect(dialog.locator('mark')).toHaveText('[Item]');
    await formula.fill('[Price] * un');
    await expectAccessible(ada);
    await formula.press('Tab');
    await expect(formula).toHaveValue('[Price] * [Units]');
    await expect(dialog.locator('td:last-child')).toHaveText(['25', '80', '37.5']);
    await formula.press('Enter');
    await expect(columnCells(vic, 5)).toHaveText(['25', '80', '37.5']);
  });

  await test.step('a column is renamed and formatted by keyboard', async () => {
    await cell(ada, 1, 2).click();
    await press(ada, 'Alt+ArrowDown');
    await ada.getByRole('menuitem', { name: 'Rename or format' }).press('Enter');
    await ada.getByLabel('Name', { exact: true }).fill('Units');
    await press(ada, 'Enter');
    await expect(ada.getByText('There is already a column named “Units”.')).toBeVisible();
    await ada.getByLabel('Name', { exact: true }).fill('Cost');
    await ada.getByLabel('Format').selectOption('Currency');
    await ada.getByRole('button', { name: 'Save' }).click();
    await expect(columnCells(vic, 2)).toHaveText(['$2.50', '$4.00', '$1.25']);
    await expect(ada.getByRole('grid')).toBeFocused();
  });

  await test.step('the dataset is renamed and given a cadence', async () => {
    await ada.getByRole('heading').getByRole('button', { name: 'Orders' }).click();
    await ada.getByLabel('Dataset name').fill('Fruit');
    await press(ada, 'Enter');
    await ada.getByRole('button', { name: 'Dataset actions' }).click();
    await ada.getByRole('menuitem', { name: 'Expected updates' }).click();
    await ada.getByLabel('New data arrives').selectOption('At least every 3 h');
    await ada.getByRole('button', { name: 'Save' }).click();
    await expect(vic.getByText('Expected every 3 h')).toBeVisible();
    await expect(vic.getByRole('heading', { name: 'Fruit' })).toBeVisible();
  });

  await test.step('a view and the whole are exported', async () => {
    async function exported(item: string) {
      await vic.getByRole('button', { name: 'Export' }).click();
      const download = vic.waitForEvent('download');
      await vic.getByRole('menuitem', { name: item }).click();
      return readFile(await (await download).path(), 'utf8');
    }

    await vic.getByLabel('Search rows').fill('bananas');
    await expect(vic.getByText('No rows match')).toBeVisible();
    await vic.getByLabel('Search rows').fill('plu');
    await expect(vic.getByText('1 of 3 rows')).toBeVisible();
    expect(await exported('This view as CSV')).toBe(
      "\ufeffItem,Cost,Units,Day,Total\r\n'=Plums,1.25,30,2026-03-03,37.5\r\n",
    );
    const { rows } = JSON.parse(await exported('All rows as JSON'));
    expect(rows.map((row) => row.Total)).toEqual([25, 80, 37.5]);
    expect(await exported('All rows as XLSX')).toMatch(/^PK/);
  });

  await test.step('deleting first names what would break', async () => {
    await ada.getByRole('button', { name: 'Make a board' }).click();
    await ada.getByRole('button', { name: 'Make the board' }).click();
    await expect(ada).toHaveURL(/\/boards\//);
    await ada.goBack();
    await chooseFromColumnMenu(ada, 'Units', 'Delete column');
    await expect(ada.getByRole('alertdialog')).toContainText('The computed column “Total”');
    await ada.getByRole('button', { name: 'Delete column' }).click();
    await expect(
      vic.getByRole('columnheader', { name: 'Total: It uses a column that was deleted.' }),
    ).toBeVisible();

    await ada.getByRole('button', { name: 'Dataset actions' }).click();
    await ada.getByRole('menuitem', { name: 'Delete dataset' }).click();
    await expect(ada.getByRole('alertdialog')).toContainText('“Rows” on Fruit');
    await ada.getByRole('button', { name: 'Delete dataset' }).click();
    await expect(vic.getByText('This dataset is gone')).toBeVisible();
  });
});

test('the grid reaches beyond the rows and columns that it draws', async ({ team, openAs }) => {
  const names = Array.from({ length: 40 }, (_, index) => `Measure ${index + 1}`);
  const rows = Array.from({ length: 2000 }, (_, index) => [index + 1]);
  const dataset = await team.createDataset(
    'Wide',
    Object.fromEntries(names.map((name) => [name, 'number'])),
    { rows },
  );
  const page = await openAs(team.owner, `/datasets/${dataset}`);

  await cell(page, 1, 1).click();
  await press(page, 'Control+End');
  await expect(cell(page, 2000, 40)).toBeInViewport();
  expect(await page.getByRole('gridcell').count()).toBeLessThan(1000);

  await press(page, 'Control+Home', 'Control+Shift+ArrowDown', 'Control+c');
  await expect(page.getByText('Copied 2,000 rows')).toBeVisible();
  await press(page, 'ArrowRight', 'Control+v');
  await expect(cell(page, 1, 2)).toHaveText('1');
  await press(page, 'Control+ArrowDown');
  await expect(activeCell(page)).toHaveText('2,000');

  await test.step('the selection follows its row out of the window', async () => {
    await chooseFromColumnMenu(page, 'Measure 1', 'Sort descending');
    await expect(activeCell(page)).toHaveText('2,000');
    await expect(cell(page, 1, 1)).toHaveText('2,000');
    await call(team.owner, 'edit_records', { dataset, rows: [{ id: 2000, c1: 0 }] });
    await expect(cell(page, 1, 1)).toHaveText('1,999');
    await press(page, 'ArrowUp');
    await expect(cell(page, 1999, 2)).toHaveAttribute('data-active');
  });

  await test.step('a filter narrows the rows', async () => {
    await page.getByRole('button', { name: 'Filter' }).click();
    await page.getByRole('button', { name: 'Add condition' }).click();
    await page.getByRole('dialog').getByRole('combobox').nth(1).selectOption('lt');
    await page.getByRole('dialog').getByLabel('Value').fill('3');
    await expect(columnCells(page, 1)).toHaveText(['2', '1', '0']);
    await press(page, 'Escape');
  });

  await test.step('a width is remembered', async () => {
    const header = page.getByRole('columnheader', { name: 'Measure 1', exact: true });
    const before = (await header.boundingBox())!;
    await page.mouse.move(before.x + before.width, before.y + 10);
    await page.mouse.down();
    await page.mouse.move(before.x + before.width + 100, before.y + 10, { steps: 3 });
    await page.mouse.up();
    await expect(cell(page, 1, 1)).toHaveCSS('width', `${before.width + 100}px`);
    await page.reload();
    await expect(header).toHaveCSS('width', `${before.width + 100}px`);
  });
});
