import type { Page } from '@playwright/test';
import { draftWidget } from '../../src/widgets/specs.ts';
import { call, type Team } from '../../tests/support/team.ts';
import { createBoard } from './boards.ts';

export function pairingCode(tv: Page) {
  return tv.getByLabel('Pairing code');
}

/** Opens /wall and pairs it as the team's owner. Returns a way to send it commands. */
export async function pairWall(team: Team, tv: Page, boards?: string[], seconds = 3600) {
  await tv.goto('/wall');
  const code = await pairingCode(tv).textContent();
  const { id: screen } = await call(team.owner, 'pair_screen', { workspace: team.workspace, code });
  const control = (name: string, args = {}) => call(team.owner, name, { screen, ...args });
  if (boards) {
    await control('update_screen', { playlist: boards.map((board) => ({ board, seconds })) });
  }
  return control;
}

/** A board with one figure, "Rows", on a dataset. */
export function createCountBoard(team: Team, name: string, dataset: string) {
  return createBoard(team, name, [{ kind: 'number', title: 'Rows', dataset_id: dataset }]);
}

export function addRow(team: Team, dataset: string, cells: object = {}) {
  return call(team.owner, 'edit_records', { dataset, rows: [cells] });
}

const REGIONS = ['North', 'South', 'East', 'West'];
const SELLERS = 'Amara Bjorn Chen Dalia Emeka Freya Goran Hana Idris Jun Keira Luis'.split(' ');
const SALES_COLUMNS = {
  Day: 'date',
  Region: 'text',
  Seller: 'text',
  Revenue: 'number',
  Units: 'number',
};

/** The same sale for the same number, on one of the last 30 days. */
export function sale(number: number) {
  const scatter = (prime: number, range: number) => (((number + 1) ** 2 * prime) % 10_007) % range;
  const day = new Date(Date.now() - Math.min(scatter(31, 30), scatter(97, 60)) * 86_400_000);
  const units = 1 + scatter(53, 40);
  return [
    day.toISOString().slice(0, 10),
    REGIONS[Math.min(scatter(71, 4), scatter(13, 6))],
    SELLERS[scatter(89, 12)],
    units * (40 + scatter(17, 45)),
    units,
  ];
}

export async function uploadPicture({ owner, workspace }: Team): Promise<string> {
  const type = 'image/svg+xml';
  const svg = new TextEncoder().encode(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 6"><path d="M0 6 3 1l2 3 1-2 3 4z" fill="teal"/></svg>',
  );
  const args = { workspace, name: 'peaks.svg', size: svg.length, type };
  const { id, storage_key } = await call(owner, 'begin_upload', args);
  await owner.storage.from('files').upload(storage_key, svg, { contentType: type });
  await call(owner, 'finish_upload', { file: id });
  return id;
}

/** A dataset of sales, and two boards that between them have every kind of widget but pivot and funnel. */
export async function createShowcase(team: Team, rowCount = 600) {
  const rows = Array.from({ length: rowCount }, (_, number) => sale(number));
  const dataset = await team.createDataset('Orders', SALES_COLUMNS, { rows });
  const { data } = await team.owner.from('datasets').select('columns').eq('id', dataset).single();
  const widget = (kind, title: string, [x, y, w, h]: number[], config = {}) => ({
    ...draftWidget(kind, config, data!.columns),
    title,
    x,
    y,
    w,
    h,
    dataset_id: kind === 'text' || kind === 'image' ? null : dataset,
  });
  const measure = { op: 'sum', column: 'c4' };
  const units = { op: 'sum', column: 'c5' };
  const trend = { dateColumn: 'c1', sparkline: true };

  const sales = await createBoard(team, 'Sales', [
    widget('number', 'Rows', [0, 0, 3, 3], trend),
    widget('number', 'Revenue', [3, 0, 3, 3], { ...trend, measure }),
    widget('number', 'Units sold', [6, 0, 3, 3], { ...trend, measure: units }),
    widget('progress', 'Target', [9, 0, 3, 3], { measure, goal: 1_000_000 }),
    widget('area', 'Revenue by day', [0, 3, 8, 6], { measures: [measure], groupBy: 'c1' }),
    widget('donut', 'Revenue by region', [8, 3, 4, 6], { measure, groupBy: 'c2' }),
    widget('leaderboard', 'Top sellers', [0, 9, 4, 7], { measure, groupBy: 'c3' }),
    widget('table', 'Latest orders', [4, 9, 8, 7], { sort: { column: 'c1', descending: true } }),
  ]);
  const operations = await createBoard(team, 'Operations', [
    widget('line', 'Units by day', [0, 0, 7, 6], { measures: [units], groupBy: 'c1' }),
    widget('bar', 'Units by region', [7, 0, 5, 6], { measures: [units], groupBy: 'c2' }),
    widget('scatter', 'Revenue and units', [0, 6, 7, 6], { x: 'c5', y: 'c4', splitBy: 'c2' }),
    widget('text', '', [7, 6, 3, 4], {
      markdown: '## Stocktake\nThe warehouse shuts on **Friday**.',
    }),
    { ...widget('image', '', [10, 6, 2, 4]), file_id: await uploadPicture(team) },
  ]);
  return { dataset, sales, operations };
}

export function boardName(tv: Page) {
  return tv.getByRole('heading', { level: 1 });
}

/** Presses a key, and waits for the board that it brings. */
export async function stepTo(tv: Page, name: string, key = 'ArrowRight') {
  await tv.keyboard.press(key);
  await boardName(tv).filter({ hasText: name }).waitFor();
}

/** Waits until this many boards are loaded and taking turns. */
export function rotatesThrough(tv: Page, count: number) {
  return tv.getByRole('img', { name: new RegExp(`^\\d+ of ${count}$`) }).waitFor();
}
