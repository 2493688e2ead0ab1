import type { Locator, Page } from '@playwright/test';
import { readFile } from 'node:fs/promises';
import { call, type Team } from '../../tests/support/team.ts';

/** Creates a board as the team's owner, and returns its id. */
export async function createBoard(team: Team, name: string, widgets: object[]): Promise<string> {
  const { id } = await call(team.owner, 'create_board', {
    workspace: team.workspace,
    name,
    widgets,
  });
  return id;
}

export function figure(page: Page, name: string) {
  return page.getByRole('figure', { name, exact: true });
}

export async function chooseFromWidgetMenu(page: Page, title: string, item: string) {
  await figure(page, title).getByRole('button', { name: 'Options for' }).click();
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

/** Opens a widget's settings and returns their panel. */
export async function openSettings(page: Page, title: string) {
  await chooseFromWidgetMenu(page, title, 'Edit');
  return page.getByRole('complementary', { name: 'Widget settings' });
}

/** Where each widget is drawn, by title, as `[x, y, w, h]` in grid cells. */
export function shownLayout(page: Page) {
  return page.locator('.react-grid-layout').evaluate((grid) => {
    const origin = grid.getBoundingClientRect();
    const [gap, row] = [12, 52];
    const column = (origin.width + gap) / 12;
    const places = [...grid.querySelectorAll('figure')].map((element) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const place = [(left - origin.left) / column, (top - origin.top) / row];
      const size = [(width + gap) / column, (height + gap) / row];
      return [element.ariaLabel, [...place, ...size].map((cells) => Math.abs(Math.round(cells)))];
    });
    return Object.fromEntries(places) as Record<string, number[]>;
  });
}

/** Drags by a number of grid cells, and returns the function that lets go. */
export async function dragBy(handle: Locator, columns: number, rows: number) {
  const page = handle.page();
  await handle.hover();
  const { width } = (await page.locator('.react-grid-layout').boundingBox())!;
  const box = (await handle.boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.down();
  await page.mouse.move(x + (columns * (width + 12)) / 12, y + rows * 52, { steps: 12 });
  return () => page.mouse.up();
}

export const SUM_OF_TOTAL = { op: 'sum', column: 'c3' };

/** Four orders that come to 1,000: North 400, South 200 and "=West", which a spreadsheet would run, 400. */
export function createOrders(team: Team) {
  const rows = [
    ['2026-03-09', 'North', 100],
    ['2026-03-10', 'South', 200],
    ['2026-03-10', 'North', 300],
    ['2026-03-11', '=West', 400],
  ];
  return team.createDataset('Orders', { Day: 'date', Region: 'text', Total: 'number' }, { rows });
}

export async function downloadFrom(page: Page, title: string, item: string) {
  const started = page.waitForEvent('download');
  await chooseFromWidgetMenu(page, title, item);
  const download = await started;
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}
