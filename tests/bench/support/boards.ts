import assert from 'node:assert/strict';
import type { Page } from '@playwright/test';
import { createBoard } from '../../../e2e/support/boards.ts';
import { draftWidget } from '../../../src/widgets/specs.ts';
import type { Team } from '../../support/team.ts';
import { paintedAt } from './browser.ts';
import { counted } from './measure.ts';
import { COLUMNS, type Totals } from './orders.ts';

const DRAWN_CHART = 'figure .recharts-area-curve';
const ALL_DRAWN = `body:has(${DRAWN_CHART}):not(:has(figure[aria-busy=true], figure [class*=skeleton]))`;
export const valueOf = (title: string) => `figure[aria-label="${title}" i] p`;

/** Twelve widgets, of every kind that shows data, which all fit a window 1,080 pixels high. */
export function createFullBoard(team: Team, dataset: string) {
  const columns = Object.entries(COLUMNS).map(([name, type], index) => ({
    id: `c${index + 1}`,
    name,
    type,
  }));
  const widget = (kind, title: string, [x, y, w, h]: number[], config: object) => ({
    ...draftWidget(kind, config, columns),
    title,
    x,
    y,
    w,
    h,
    dataset_id: dataset,
  });
  const amount = { op: 'sum', column: 'c6' };
  const units = { op: 'sum', column: 'c7' };
  const trend = { dateColumn: 'c2', sparkline: true };

  return createBoard(team, 'Twelve widgets', [
    widget('number', 'Rows', [0, 0, 3, 3], { ...trend, measure: { op: 'count' } }),
    widget('number', 'Total amount', [3, 0, 3, 3], { ...trend, measure: amount }),
    widget('number', 'Average', [6, 0, 3, 3], { measure: { op: 'mean', column: 'c6' } }),
    widget('progress', 'Units', [9, 0, 3, 3], { measure: units, goal: 20_000_000 }),
    widget('area', 'Amount over time', [0, 3, 6, 5], { measures: [amount], groupBy: 'c2' }),
    widget('line', 'Units by channel', [6, 3, 6, 5], {
      measures: [units],
      groupBy: 'c2',
      splitBy: 'c5',
    }),
    widget('bar', 'Regions', [0, 8, 4, 5], { measures: [amount], groupBy: 'c3' }),
    widget('donut', 'Channels', [4, 8, 4, 5], { measure: amount, groupBy: 'c5' }),
    widget('scatter', 'Amount and units', [8, 8, 4, 5], { x: 'c7', y: 'c6' }),
    widget('leaderboard', 'Products', [0, 13, 3, 5], { measure: amount, groupBy: 'c4' }),
    widget('table', 'By region', [3, 13, 4, 5], { measures: [amount, units], groupBy: 'c3' }),
    widget('table', 'Latest orders', [7, 13, 5, 5], { sort: { column: 'c1', descending: true } }),
  ]);
}

export async function copyBoard(team: Team, board: string, dataset: string) {
  const { data } = await team.owner
    .from('widgets')
    .select('kind,title,config,x,y,w,h')
    .eq('board_id', board)
    .throwOnError();
  return createBoard(
    team,
    'Copy',
    data.map((widget) => ({ ...widget, dataset_id: dataset })),
  );
}

export function rowsPaintedAt(page: Page, rows: number) {
  return paintedAt(page, valueOf('Rows'), counted(rows));
}

/** Until a member's page draws from its own rows, and no longer what a runner has published. */
export async function untilOwnRows(page: Page) {
  await page.getByRole('button', { name: 'Options for Rows' }).click();
  await page.getByRole('menuitem', { name: 'Show rows' }).waitFor();
  await page.keyboard.press('Escape');
}

/** When the exact count and a chart were painted, with no widget still loading. Checks the total. */
export async function boardPaintedAt(page: Page, { rows, cents }: Totals) {
  const times = await Promise.all([rowsPaintedAt(page, rows), paintedAt(page, ALL_DRAWN)]);
  const total = await page
    .locator(valueOf('Total amount'))
    .first()
    .textContent({ timeout: 30_000 });
  assert(
    Math.abs(Number(total!.replaceAll(',', '')) - cents / 100) <= 0.5,
    `The total is ${total}`,
  );
  return Math.max(...times);
}
