import type { Page } from '@playwright/test';
import { call } from '../tests/support/team.ts';
import { press } from './support/accounts.ts';
import { expectAccessible } from './support/axe.ts';
import { chooseFromWidgetMenu, createBoard, downloadFrom, figure } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import { createGallery, galleryDeals } from './support/gallery.ts';
import { addRow, pairWall } from './support/wall.ts';

const DEALS = galleryDeals();
const HEAT_MAP = 'Count by weekday and hour of day';
const totalOf = (keep: (deal: unknown[]) => boolean) =>
  `$${DEALS.filter(keep)
    .reduce((sum, deal) => sum + deal[5], 0)
    .toLocaleString('en-US')}`;

/** The value labels that lie on another, or on a line, measured on what is drawn. */
function collisions(page: Page) {
  return page.evaluate(() =>
    [...document.querySelectorAll('figure svg.recharts-surface')].flatMap((chart) => {
      const labels = [...chart.querySelectorAll<SVGTextElement>('text[class*=value]')];
      // A box has room above and below the digits.
      const boxes = labels
        .map((it) => it.getBBox())
        .map(({ x, y, width, height }) => ({
          x,
          y: y + 0.2 * height,
          width,
          height: 0.6 * height,
        }));
      const spots = [
        ...chart.querySelectorAll<SVGPathElement>(
          '.recharts-area-curve, [class*=line] path, path[class*=reference], path[fill=none]',
        ),
      ]
        .filter((path) => getComputedStyle(path).stroke !== 'none')
        .flatMap((path) =>
          Array.from({ length: path.getTotalLength() }, (_, at) => path.getPointAtLength(at)),
        );
      const meets = (a, b) =>
        a.x < b.x + (b.width ?? 0) &&
        b.x < a.x + a.width &&
        a.y < b.y + (b.height ?? 0) &&
        b.y < a.y + a.height;
      return labels
        .filter((_, index) =>
          [...boxes.toSpliced(index, 1), ...spots].some((it) => meets(boxes[index], it)),
        )
        .map((it) => it.textContent);
    }),
  );
}

test('the new views are live, filter by a click, export, and keep their labels clear', async ({
  team,
  openAs,
}) => {
  const { dataset, overview, detail } = await createGallery(team);
  const page = await openAs(team.owner, `/boards/${overview}`);
  const total = figure(page, 'Total Amount');
  await expect(total).toContainText(totalOf(() => true));
  await expect(figure(page, 'Amount by quarter')).toContainText('Final quarter only to Aug 31');
  await expect(figure(page, 'Amount by quarter').locator('.recharts-area-curve')).toHaveCount(1);
  await expect(
    figure(page, 'Amount and On time % over time').locator('[data-second-axis]'),
  ).toContainText('%');
  await expectAccessible(page);

  await test.step('a cell of the heat map, by keyboard', async () => {
    await figure(page, HEAT_MAP).getByRole('button', { name: 'Tue' }).focus();
    for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    await expect(total).toContainText(
      totalOf(([at]) => new Date(at).getUTCDay() === 2 && new Date(at).getUTCHours() === 9),
    );
    await page.goBack();
  });

  await test.step('a stage of the funnel', async () => {
    await figure(page, 'Count by Stage')
      .getByRole('button', { name: /^Negotiation/ })
      .click();
    await expect(total).toContainText(
      totalOf((deal) => deal[3] === 'Negotiation' || deal[3] === 'Won'),
    );
    await page.goBack();
  });

  await test.step('a range in which every period is partial', async () => {
    const view = { range: { kind: 'between', from: '2026-03-15', to: '2026-04-15' }, filters: [] };
    await page.goto(`/boards/${overview}?view=${encodeURIComponent(JSON.stringify(view))}`);
    await expect(figure(page, 'Amount by quarter').locator('[data-partial]')).toBeVisible();
    await page.goBack();
  });

  await addRow(team, dataset, { c1: '2026-03-07T09:30:00.000Z', c4: 'Won' });
  await expect(figure(page, HEAT_MAP).getByRole('row').last()).toHaveText('Sat1');
  const { bytes } = await downloadFrom(page, HEAT_MAP, 'Export as CSV');
  expect(bytes.toString()).toMatch(/Weekday,08:00,09:00.*Sat,,1,/s);
  expect(await collisions(page)).toEqual([]);

  await page.goto(`/boards/${detail}`);
  await expect(figure(page, 'Largest deals').getByRole('row')).toHaveCount(7);
  for (const [width, colorScheme] of [
    [1440, 'dark'],
    [390, 'light'],
  ] as const) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('figure svg.recharts-surface')).toHaveCount(9);
    await expect.poll(() => collisions(page)).toEqual([]);
    await expectAccessible(page);
  }
});

test('an editor’s order, dropdowns and format reach a viewer, a link and a screen', async ({
  team,
  openAs,
  newBrowser,
}) => {
  const { overview, detail } = await createGallery(team);
  const ada = await openAs(team.owner, `/boards/${detail}`);
  const cy = await openAs(await team.invite('Cy', 'viewer'), `/boards/${overview}`);

  await test.step('a widget is copied, and its column’s order goes with it', async () => {
    await chooseFromWidgetMenu(ada, 'Margin by Rep and Priority', 'Copy to a board…');
    await press(ada, 'Copy');
    const headers = figure(cy, 'Margin by Rep and Priority').getByRole('columnheader');
    await expect(headers).toHaveText(['Rep', 'Low', 'Medium', 'High', 'Urgent', 'Total']);
    await chooseFromWidgetMenu(ada, 'By week', 'Order and colours…');
    await press(ada, 'Move Low down');
    await ada.getByLabel('Colour of Low').selectOption('green');
    await expectAccessible(ada);
    await press(ada, 'Save');
    await expect(headers).toHaveText(['Rep', 'Medium', 'Low', 'High', 'Urgent', 'Total']);
    await expect(ada.locator('figure rect[fill="var(--success)"]')).toHaveCount(1);
  });

  await test.step('a viewer picks from a pinned dropdown', async () => {
    await ada.goto(`/boards/${overview}`);
    await press(ada, 'Pin filters');
    await ada.getByRole('checkbox', { name: 'Region' }).check();
    await press(cy, 'Region: All');
    await cy.getByRole('checkbox', { name: 'North' }).check();
    await expectAccessible(cy);
    await expect(figure(cy, 'Total Amount')).toContainText(totalOf((deal) => deal[1] === 'North'));
    await expect(cy.getByRole('button', { name: /^Remove filter/ })).toHaveCount(0);
    await press(cy, 'Show all');
    await expect(figure(cy, 'Total Amount')).toContainText(totalOf(() => true));
  });

  await test.step('the workspace’s format', async () => {
    const [tv, visitor] = [await newBrowser(), await newBrowser()];
    await pairWall(team, tv, [overview]);
    const { token } = await call(team.owner, 'create_share', { board: overview });
    await visitor.goto(`/share/${String(token)}`);
    await expect(figure(visitor, 'Total Amount')).toContainText(totalOf(() => true));
    await ada.goto('/settings');
    await ada.getByLabel('Numbers and dates').selectOption('de-DE');
    for (const page of [cy, tv, visitor]) {
      await expect(figure(page, 'Total Amount')).toContainText(
        totalOf(() => true).replaceAll(',', '.'),
      );
      await expect(figure(page, 'Total Amount').locator('small')).toHaveAttribute(
        'title',
        /31\. Aug/,
      );
    }
    await expectAccessible(visitor);
  });
});

test('a wall colours a breach, fills its tiles, and is previewed as it is', async ({
  team,
  openAs,
  newBrowser,
}) => {
  const { overview, detail } = await createGallery(team);
  const tv = await newBrowser({ viewport: { width: 1920, height: 1080 } });
  const control = await pairWall(team, tv, [overview]);
  await expect(figure(tv, 'On time %')).toHaveCSS('background-color', 'rgb(194, 33, 43)');
  await expect(figure(tv, 'On time %')).toContainText('Too low');
  const sizeOf = (title: string) =>
    figure(tv, title)
      .locator('p')
      .first()
      .evaluate((it) => parseFloat(getComputedStyle(it).fontSize));
  for (const title of ['Total Amount', 'On time %', 'Amount goal'])
    await expect.poll(() => sizeOf(title)).toBeGreaterThan(60);
  await expect.poll(() => collisions(tv)).toEqual([]);
  await expectAccessible(tv);

  await control('update_screen', { name: 'Lobby', playlist: [{ board: detail, seconds: 3600 }] });
  const ada = await openAs(team.owner, `/boards/${detail}`);
  await expect(ada.getByText(/Page \d on Lobby/)).toHaveCount(2);
  await press(ada, 'Board options');
  await ada.getByRole('menuitem', { name: 'Preview on a screen…' }).click();
  const preview = ada.getByRole('dialog');
  const titles = (within) =>
    within.getByRole('figure').evaluateAll((all) => all.map((it) => it.ariaLabel));
  for (const page of [1, 2]) {
    await expect(tv.getByText(`${page} of 3`, { exact: true })).toBeVisible();
    await expect.poll(() => titles(preview)).toEqual(await titles(tv));
    await expect.poll(() => collisions(tv)).toEqual([]);
    await tv.keyboard.press('ArrowRight');
    await preview.getByRole('button', { name: 'Next page' }).click();
  }
  await expectAccessible(ada);
});

test('a pivot of 1,000 values by 1,000 draws a page of them, and answers a click', async ({
  team,
  openAs,
}) => {
  const rows = Array.from({ length: 20_000 }, (_, it) => [
    `r${it % 1000}`,
    `c${(it * 7 + Math.floor(it / 1000)) % 1000}`,
  ]);
  const dataset_id = await team.createDataset('Wide', { A: 'text', B: 'text' }, { rows });
  const board = await createBoard(team, 'Wide', [
    { kind: 'number', title: 'Rows', dataset_id },
    {
      kind: 'pivot',
      title: 'Pivot',
      dataset_id,
      x: 4,
      w: 8,
      h: 8,
      config: { groupBy: 'c1', splitBy: 'c2' },
    },
  ]);
  const page = await openAs(team.owner, `/boards/${board}`);
  await expect(figure(page, 'Pivot').getByRole('cell').last()).toHaveText('20,000');
  expect(await figure(page, 'Pivot').getByRole('cell').count()).toBeLessThan(1000);
  await figure(page, 'Pivot').getByRole('button', { name: 'r0', exact: true }).click();
  await expect(figure(page, 'Rows')).toHaveText(/^Rows20\s*$/);
});

test('a chart that is drawn again takes the same ids, since Recharts forgets none', async ({
  team,
  openAs,
}) => {
  const rows = [['2026-01-01'], ['2026-01-02']];
  const dataset_id = await team.createDataset('Visits', { Day: 'date' }, { rows });
  const config = { measures: [{ op: 'count' }], groupBy: 'c1' };
  const board = await createBoard(team, 'Traffic', [{ kind: 'area', dataset_id, config }]);
  const page = await openAs(team.owner, `/boards/${board}`);
  const area = page.locator('.recharts-area-area');
  const id = await area.getAttribute('id');

  await page.getByRole('link', { name: 'Files' }).click();
  await expect(area).toHaveCount(0);
  await page.goBack();
  await expect(area).toHaveId(id!);
});
