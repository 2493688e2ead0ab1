import { call } from '../tests/support/team.ts';
import { expectAccessible } from './support/axe.ts';
import {
  createBoard,
  createOrders,
  downloadFrom,
  figure,
  openSettings,
  SUM_OF_TOTAL,
} from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';

const revenue = { kind: 'number', title: 'Revenue', config: { measure: SUM_OF_TOTAL }, w: 3, h: 3 };

test('filters are personal, reach other datasets, and lead to rows and exports', async ({
  team,
  openAs,
}) => {
  const dataset_id = await createOrders(team);
  const returns = await team.createDataset(
    'Returns',
    { Refund: 'number', region: 'text' },
    {
      rows: [
        [17, 'South'],
        [25, 'North'],
      ],
    },
  );
  const staff = await team.createDataset(
    'Staff',
    { Name: 'text' },
    { rows: [['Lin'], ['Sam'], ['Kit']] },
  );
  const byRegion = { measures: [SUM_OF_TOTAL], groupBy: 'c2' };
  const board = await createBoard(team, 'Sales', [
    { ...revenue, dataset_id },
    {
      ...revenue,
      title: 'Refunds',
      x: 3,
      dataset_id: returns,
      config: { measure: { op: 'sum', column: 'c1' } },
    },
    { ...revenue, title: 'People', x: 6, dataset_id: staff, config: {} },
    { kind: 'bar', title: 'By region', dataset_id, config: byRegion, y: 3, w: 6, h: 6 },
    {
      kind: 'table',
      title: 'Orders',
      dataset_id,
      config: { columns: ['c2', 'c3'] },
      x: 6,
      y: 3,
      w: 6,
      h: 3,
    },
  ]);
  const ada = await openAs(team.owner, `/boards/${board}`);
  const vera = await openAs(await team.invite('Vera', 'viewer'), `/boards/${board}`);
  await expect(figure(ada, 'Revenue')).toContainText('1,000');

  await test.step('exports hold all the data, with text kept as text', async () => {
    const csv = await downloadFrom(ada, 'Orders', 'Export as CSV');
    expect(csv.name).toBe('Orders.csv');
    expect(String(csv.bytes)).toBe(
      "\ufeffRegion,Total\r\nNorth,100\r\nSouth,200\r\nNorth,300\r\n'=West,400\r\n",
    );
    expect(String((await downloadFrom(ada, 'By region', 'Export as CSV')).bytes)).toContain(
      'South,200',
    );

    const logged: string[] = [];
    ada.on('console', (message) => logged.push(message.text()));
    const { bytes } = await downloadFrom(ada, 'By region', 'Export as PNG');
    expect(logged).toEqual([]);
    const { width } = (await figure(ada, 'By region').boundingBox())!;
    expect(bytes.toString('latin1', 1, 4)).toBe('PNG');
    expect(bytes.readUInt32BE(16)).toBe(Math.round(width) * 2);
  });

  await test.step('a click on the last and smallest bar filters the others', async () => {
    const chart = figure(ada, 'By region').getByRole('application');
    const { width, height } = (await chart.boundingBox())!;
    const position = { x: width * 0.85, y: height * 0.75 };
    await chart.click({ position, modifiers: ['Shift'] });
    await expect(ada.getByRole('dialog')).toContainText('Region is South');
    await expect(ada).toHaveURL(`/boards/${board}`);
    await ada.keyboard.press('Escape');

    await chart.click({ position });
    await expect(figure(ada, 'Revenue')).toContainText('200');
    await expect(figure(ada, 'Refunds')).toContainText('17');
    await expect(figure(ada, 'People').getByRole('img', { name: /do not apply/ })).toBeVisible();
    await expect(figure(ada, 'By region')).toContainText('North');
    await expect(figure(vera, 'Revenue')).toContainText('1,000');
    await expectAccessible(ada);

    await ada.getByRole('button', { name: 'Show rows' }).click();
    await expect(ada.getByRole('dialog')).toContainText('1 of 4 rows');
    await expect(ada.getByRole('dialog').getByRole('gridcell', { name: 'South' })).toBeVisible();
    await expectAccessible(ada);
  });

  await test.step('the address holds the view', async () => {
    await ada.reload();
    await expect(figure(ada, 'Revenue')).toContainText('200');
    await ada.getByRole('button', { name: 'Remove filter: Region is South' }).click();
    await expect(ada).toHaveURL(`/boards/${board}`);
  });

  await test.step("an editor makes a filter everyone's default", async () => {
    await ada.getByRole('button', { name: 'Filter', exact: true }).click();
    const orders = ada.getByRole('dialog').getByRole('group', { name: 'Orders' });
    await orders.getByRole('button', { name: 'Add condition' }).click();
    await orders.getByLabel('Value').fill('North');
    await expect(figure(ada, 'Refunds')).toContainText('25');
    await ada.getByRole('heading', { name: 'Sales' }).click({ position: { x: 300, y: 5 } });
    await ada.getByRole('button', { name: 'Save as default' }).click();
    await expect(figure(vera, 'Revenue')).toContainText('400');

    await vera.getByRole('button', { name: 'Remove filter' }).click();
    await expect(figure(vera, 'Revenue')).toContainText('1,000');
    await vera.goto(`/boards/${board}?view={"filters":3`);
    await expect(vera.getByText('The filters in this link cannot be read')).toBeVisible();
    await expect(figure(vera, 'Revenue')).toContainText('400');
  });

  await test.step('a link may list a thousand values, and keeps them out of the request', async () => {
    const values = ['South', ...Array.from({ length: 999 }, (_, index) => `Branch ${index}`)];
    const filters = [{ dataset: dataset_id, filter: { column: 'c2', op: 'in', values } }];
    await ada.goto(
      `/boards/${board}?${new URLSearchParams({ view: JSON.stringify({ filters }) })}`,
    );
    await ada.getByRole('button', { name: 'Filter', exact: true }).click();
    await ada.getByRole('dialog').getByLabel('Operator').selectOption('not-in');
    await expect(ada).toHaveURL(new RegExp(`/boards/${board}#view=`));
    await ada.reload();
    await expect(figure(ada, 'Revenue')).toContainText('800');
    await ada.getByRole('button', { name: 'Reset' }).click();
    await expect(ada).toHaveURL(`/boards/${board}`);
  });

  await test.step('it fills the screen, fits a phone and prints without controls', async () => {
    await ada.getByRole('button', { name: 'Full screen' }).click();
    await expect.poll(async () => (await figure(ada, 'Revenue').boundingBox())!.x).toBeLessThan(50);
    await ada.getByRole('button', { name: 'Leave full screen' }).click();

    await vera.setViewportSize({ width: 390, height: 800 });
    const chartBox = async () => (await figure(vera, 'By region').boundingBox())!;
    await expect.poll(async () => (await chartBox()).x).toBe(12);
    expect((await chartBox()).width).toBeGreaterThan(340);

    await ada.emulateMedia({ media: 'print' });
    await expect(ada.getByRole('button', { name: /Add widget|Options for|Filter/ })).toHaveCount(0);
    await expect(ada.getByRole('figure')).toHaveCount(5);
  });
});

test('a split chart picks the series clicked, and a wide table is whole in pictures and on paper', async ({
  team,
  openAs,
}) => {
  const dataset_id = await createOrders(team);
  const split = { measures: [SUM_OF_TOTAL], groupBy: 'c1', splitBy: 'c2', stacked: true };
  const columns = ['c1', 'c2', 'c3', 'c1', 'c2', 'c3'];
  const board = await createBoard(team, 'Sales', [
    { ...revenue, dataset_id },
    { kind: 'table', title: 'Wide', dataset_id, config: { columns }, x: 3, w: 3, h: 4 },
    { kind: 'bar', title: 'Bars', dataset_id, config: split, y: 4, w: 6, h: 6 },
    { kind: 'line', title: 'Lines', dataset_id, config: split, x: 6, y: 4, w: 6, h: 6 },
  ]);
  const page = await openAs(team.owner, `/boards/${board}`);

  // On 10 March, South has 200 of 500. It is the last series, so its marks are on top.
  const bar = (await figure(page, 'Bars').locator('[data-series]').nth(2).boundingBox())!;
  await page.mouse.click(bar.x + bar.width / 2, bar.y + bar.height / 2);
  await expect(figure(page, 'Revenue')).toContainText('200');
  await page
    .getByRole('button', { name: 'Remove filter: Day: Mar 10, 2026 and Region is South' })
    .click();
  await expect(figure(page, 'Lines')).toContainText('North');
  const line = (await figure(page, 'Lines').locator('.recharts-area-curve').last().boundingBox())!;
  await page.mouse.click(line.x + line.width / 2, line.y + 2);
  await expect(figure(page, 'Revenue')).toContainText('200');

  const table = figure(page, 'Wide').getByRole('table');
  const tableWidth = async () => (await table.boundingBox())!.width;
  const { bytes } = await downloadFrom(page, 'Wide', 'Export as PNG');
  expect(bytes.readUInt32BE(16) / 2).toBeGreaterThan(await tableWidth());
  await page.emulateMedia({ media: 'print' });
  const frameWidth = async () => (await figure(page, 'Wide').boundingBox())!.width;
  await expect.poll(async () => (await tableWidth()) / (await frameWidth())).toBeLessThan(1);
});

test('a broken widget offers its repair while the rest carries on', async ({
  server,
  team,
  openAs,
}) => {
  const orders = await createOrders(team);
  const old = await team.createDataset('Old', { Amount: 'number' }, { rows: [[7]] });
  const change = (...changes: object[]) =>
    call(team.owner, 'change_columns', { dataset: orders, changes });
  await change(
    { name: 'Tax', type: 'number' },
    { name: 'Doubled', type: 'number', formula: '[c3] * 2' },
    { name: 'Gross', type: 'number', formula: '[c3] + [c4]' },
  );
  const sumOf = (title: string, column: string, x: number) => ({
    ...revenue,
    title,
    dataset_id: orders,
    config: { measure: { op: 'sum', column } },
    x,
  });
  const board = await createBoard(team, 'Sales', [
    sumOf('Revenue', 'c3', 0),
    sumOf('Total Tax', 'c4', 3),
    sumOf('Gross', 'c6', 6),
    { ...sumOf('Old', 'c1', 9), dataset_id: old },
    { ...sumOf('Future', 'c3', 0), kind: 'hologram', y: 3 },
    { ...sumOf('Garbled', 'c3', 3), config: { measure: SUM_OF_TOTAL, sparkline: 'perhaps' }, y: 3 },
  ]);
  const page = await openAs(team.owner, `/boards/${board}`);
  await expect(figure(page, 'Old')).toContainText('7');

  await change({ id: 'c4', removed: true });
  await call(team.owner, 'delete_dataset', { dataset: old });
  await expect(figure(page, 'Total Tax')).toContainText('“Tax” has been removed');
  await expect(figure(page, 'Old')).toContainText('has no dataset');
  await expect(figure(page, 'Future')).toContainText('no “hologram” widget');
  await expect(figure(page, 'Revenue')).toContainText('1,000');
  await expect(
    figure(page, 'Gross').getByRole('link', { name: 'Fix the formula' }),
  ).toHaveAttribute('href', `/datasets/${orders}`);
  await expectAccessible(page);

  const replacement = figure(page, 'Total Tax').getByLabel('Use another column in place of “Tax”');
  await expect(replacement).not.toContainText('Region');
  await replacement.selectOption('Doubled');
  await expect(figure(page, 'Total Doubled')).toContainText('2,000');
  await change({ id: 'c5', name: 'Twice' });
  await expect(figure(page, 'Total Twice')).toContainText('2,000');
  await (await openSettings(page, 'Total Twice')).getByLabel('Calculation').selectOption('max');
  await expect(figure(page, 'Highest Twice')).toContainText('800');
  await figure(page, 'Old').getByLabel('Use another dataset').selectOption('Orders');
  await figure(page, 'Old').getByLabel('in place of “Amount”').selectOption('Total');
  await figure(page, 'Future').getByLabel('Show it as').selectOption('Number');
  await figure(page, 'Garbled').getByRole('button', { name: 'Reset these settings' }).click();
  for (const title of ['Old', 'Future', 'Garbled'])
    await expect(figure(page, title)).toContainText('1,000');

  await server.sql(
    `update private.datasets set updated_at = now() - interval '190 minutes' where id = $1`,
    [orders],
  );
  await call(team.owner, 'update_dataset', { dataset: orders, patch: { cadence_seconds: 3600 } });
  await expect(figure(page, 'Revenue')).toContainText('Orders: no update for 3 h');
  await call(team.owner, 'edit_records', { dataset: orders, rows: [{ c3: 5 }] });
  await expect(figure(page, 'Revenue')).toContainText('1,005');
  await expect(figure(page, 'Revenue')).not.toContainText('no update');
});

test.describe(() => {
  // Taking over from published numbers would try the widget again by itself.
  test.use({ hasRunner: false });

  test('a widget that crashes says so in its own frame', async ({ team, openAs }) => {
    const dataset_id = await createOrders(team);
    const board = await createBoard(team, 'Sales', [
      { ...revenue, dataset_id },
      { kind: 'bar', title: 'By region', dataset_id, config: { groupBy: 'c2' }, x: 3, w: 6, h: 6 },
    ]);
    const page = await openAs(team.owner, 'about:blank');
    // Only a chart draws SVG text.
    await page.addInitScript(() => {
      const create = document.createElementNS.bind(document);
      document.createElementNS = (space, name) => {
        if (name === 'text' && !sessionStorage.mended) throw new Error('Out of ink');
        return create(space, name);
      };
    });
    await page.goto(`/boards/${board}`);

    const chart = figure(page, 'By region');
    await expect(chart).toContainText('This widget could not be drawn');
    await expect(chart).toContainText('Out of ink');
    await expect(figure(page, 'Revenue')).toContainText('1,000');

    await page.evaluate(() => sessionStorage.setItem('mended', 'yes'));
    await chart.getByRole('button', { name: 'Try again' }).click();
    await expect(chart).toContainText('South');
  });
});

test("today rolls over at the workspace's midnight, with no write", async ({ team, openAs }) => {
  await call(team.owner, 'update_workspace', {
    workspace: team.workspace,
    time_zone: 'Asia/Tokyo',
  });
  const dataset_id = await createOrders(team);
  const board = await createBoard(team, 'Sales', [{ ...revenue, dataset_id }]);
  const page = await openAs(team.owner, 'about:blank');
  await page.clock.install({ time: '2026-03-10T23:55:00+09:00' });
  await page.goto(`/boards/${board}`);

  await page.getByRole('button', { name: 'Date range' }).click();
  await page.getByRole('button', { name: 'Today' }).click();
  await expect(figure(page, 'Revenue')).toContainText('500');
  await page.clock.fastForward('05:00');
  await expect(figure(page, 'Revenue')).toContainText('400');
});

test('an address with no id in it says that nothing is there', async ({ team, openAs }) => {
  const page = await openAs(team.owner);
  for (const path of ['/boards/nope', '/datasets/nope']) {
    await page.goto(path);
    await expect(page.getByText('Page not found')).toBeVisible();
  }
});

test('grouping by 100,000 values draws a bounded chart that stays live', async ({
  team,
  openAs,
}) => {
  const rows = Array.from({ length: 100_000 }, (_, index) => [`Customer ${index}`, index]);
  const dataset_id = await team.createDataset(
    'Customers',
    { Name: 'text', Spend: 'number' },
    { rows },
  );
  const config = { measures: [{ op: 'sum', column: 'c2' }], groupBy: 'c1', horizontal: true };
  const board = await createBoard(team, 'Spend', [
    { kind: 'bar', title: 'Spend', dataset_id, config, w: 12, h: 8 },
  ]);
  const page = await openAs(team.owner, `/boards/${board}`);
  const chart = figure(page, 'Spend');
  await expect(chart).toContainText('of 100,000 groups', { timeout: 90_000 });
  expect(await chart.locator('*').count()).toBeLessThan(5000);

  await (await openSettings(page, 'Spend')).getByLabel('Keep the top').fill('3');
  await expect(chart).not.toContainText('groups');
  await call(team.owner, 'edit_records', {
    dataset: dataset_id,
    rows: [{ c1: 'Newcomer', c2: 1e6 }],
  });
  await expect(chart).toContainText('Newcomer');
});
