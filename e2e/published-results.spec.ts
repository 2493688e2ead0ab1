import type { Page } from '@playwright/test';
import { WIDGET_KINDS } from '../src/widgets/specs.ts';
import { createBoardOf } from '../tests/support/publishing.ts';
import { call, type Team } from '../tests/support/team.ts';
import { figure, openSettings } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import { pairWall, uploadPicture } from './support/wall.ts';

/** All that a page is sent by the backend, as text. */
function recordTraffic(page: Page) {
  const bodies: Promise<string>[] = [];
  page.on('response', (response) => {
    if (!response.url().includes('/assets/')) bodies.push(response.text().catch(() => ''));
  });
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => bodies.push(Promise.resolve(String(payload)))),
  );
  return async () => (await Promise.all(bodies)).join('\n');
}

/** Every kind of widget, over a dataset in which all that is not shown is marked. */
async function plantMarkers(team: Team) {
  const COLUMNS = {
    Day: 'date',
    Region: 'text',
    Seller: 'text',
    Amount: 'number',
    'MARKER column': 'text',
    Doomed: 'text',
  };
  const rows = Array.from({ length: 90 }, (_, index) => {
    const isShown = index % 3 === 0;
    const seller = isShown ? ['Ada', 'Ben'][index % 2] : `MARKER seller ${index % 2}`;
    const region = isShown ? 'North' : 'MARKER region';
    return [
      `2026-03-1${index % 7}`,
      region,
      seller,
      isShown ? index + 1 : 987_654_321,
      `MARKER cell ${index}`,
      'MARKER deleted',
    ];
  });
  const dataset = await team.createDataset('MARKER dataset', COLUMNS, { rows });
  await call(team.owner, 'change_columns', {
    dataset,
    changes: [
      { id: 'c6', removed: true },
      { name: 'Double', type: 'number', formula: 'IF([c5] = "MARKER formula", 0, [c4] * 2)' },
      { name: 'Broken', type: 'number', formula: '[c6] & "MARKER broken"' },
    ],
  });

  const measure = { op: 'sum', column: 'c7' };
  const filter = { column: 'c5', op: 'is-not', value: 'MARKER condition' };
  const CONFIGS: [kind: string, title: string, config: object][] = [
    ['number', 'Total', { measure, sparkline: true }],
    ['number', 'Share', { measure: { op: 'share', where: filter } }],
    ['number', 'Faulty', { measure: { op: 'sum', column: 'c8' } }],
    ['progress', 'Target', { measure, goal: 5000 }],
    [
      'line',
      'Line',
      { measures: [measure, { op: 'latest', column: 'c5' }], groupBy: 'c1', splitBy: 'c3' },
    ],
    ['area', 'Area', { measures: [measure], groupBy: 'c1', cumulative: true, goal: 3000 }],
    ['bar', 'Bar', { measures: [measure], groupBy: 'c3', splitBy: 'c2' }],
    ['donut', 'Donut', { measure, groupBy: 'c3' }],
    ['funnel', 'Funnel', { measure, groupBy: 'c3', exits: ['MARKER exit'] }],
    ['pivot', 'Pivot', { measure, groupBy: 'c3', thenBy: 'c2', splitBy: 'c1' }],
    ['scatter', 'Scatter', { x: 'c4', y: 'c7', splitBy: 'c3' }],
    ['leaderboard', 'Leaders', { measure, groupBy: 'c3' }],
    ['table', 'Groups', { measures: [measure], groupBy: 'c3', columns: ['c5'] }],
    [
      'table',
      'List',
      {
        columns: ['c3', 'c7'],
        sort: { column: 'c5', descending: true },
        highlights: [{ field: 'c5', op: 'is', value: 'MARKER rule', status: 'bad' }],
      },
    ],
    ['text', 'Note', { markdown: 'Hello' }],
    ['image', 'Picture', {}],
  ];
  expect(new Set(CONFIGS.map(([kind]) => kind))).toEqual(new Set(WIDGET_KINDS));

  const file_id = await uploadPicture(team);
  const widgets = CONFIGS.map(([kind, title, config], index) => {
    const source = { text: {}, image: { file_id } }[kind] ?? { dataset_id: dataset };
    const place = { x: (index % 4) * 3, y: Math.floor(index / 4) * 5, w: 3, h: 5 };
    return [title, { kind, config: { ...config, filter }, ...source, ...place }];
  });
  const { board, ids } = await createBoardOf(team, {
    ...Object.fromEntries(widgets),
    'MARKER widget': { kind: 'text', config: { markdown: 'MARKER note' } },
  });
  await call(team.owner, 'edit_widgets', {
    board,
    patches: [{ id: ids['MARKER widget'], set: { deleted: true } }],
  });
  const view = { filters: [{ dataset, filter: { column: 'c2', op: 'is', value: 'North' } }] };
  return { dataset, board, view, titles: CONFIGS.map(([, title]) => title) };
}

/** A widget's words, and the colours of its marks. */
function appearance(page: Page, title: string) {
  return figure(page, title).evaluate((element) => {
    const body = element.querySelector<HTMLElement>('figcaption + div')!;
    return [body.innerText, ...new Set(body.innerHTML.match(/--series-\w+/g))];
  });
}

test('a screen and a link are sent what their widgets draw, and nothing else', async ({
  team,
  newBrowser,
  openAs,
}) => {
  const { dataset, board, view, titles } = await plantMarkers(team);
  const [tv, visitor] = [await newBrowser(), await newBrowser()];
  const traffic = [recordTraffic(tv), recordTraffic(visitor)];

  // It pairs while the board is away, so that it is never shown the board without its filter.
  await call(team.owner, 'delete_board', { board });
  const control = await pairWall(team, tv);
  await call(team.owner, 'restore_board', { board });
  await control('update_screen', { view, playlist: [{ board, seconds: 3600 }] });
  const { token } = await call(team.owner, 'create_share', { board, view });
  await visitor.goto(`/share/${String(token)}`);
  for (const page of [tv, visitor]) {
    await expect(figure(page, 'Total')).toContainText('2,670');
    await expect(figure(page, 'Picture').locator('img')).toBeVisible();
  }

  await call(team.owner, 'edit_records', {
    dataset,
    rows: [
      { c2: 'MARKER region', c3: 'MARKER newcomer', c4: 987_654_321 },
      { c1: '2026-03-12', c2: 'North', c3: 'Ada', c4: 15, c5: 'MARKER new cell' },
    ],
  });
  for (const page of [tv, visitor]) await expect(figure(page, 'Total')).toContainText('2,700');

  for (const read of traffic) {
    const text = await read();
    expect(text).toContain('"Double"');
    expect(text.match(/.{0,40}(MARKER|98765432|197530864|ada@example).{0,40}/g)).toBeNull();
  }
  expect([tv.workers(), visitor.workers()]).toEqual([[], []]);

  await test.step('and they draw what a member sees', async () => {
    await call(team.owner, 'update_board', { board, patch: { default_view: view } });
    const member = await openAs(team.owner, `/boards/${board}`);
    await expect(figure(member, 'Faulty')).toContainText('Broken');
    const widthOf = async (page: Page) => (await figure(page, 'Total').boundingBox())!.width;
    const width = 1400 + 4 * ((await widthOf(member)) - (await widthOf(visitor)));
    await visitor.setViewportSize({ width: Math.round(width), height: 900 });
    for (const title of titles.filter((it) => it !== 'Faulty')) {
      await expect(async () =>
        expect(await appearance(visitor, title)).toEqual(await appearance(member, title)),
      ).toPass({ timeout: 20_000 });
    }
  });
});

test('a member sees published numbers while the rows load, and a filter set meanwhile waits for them', async ({
  team,
  openAs,
}) => {
  const rows = Array.from({ length: 6000 }, (_, index) => [index % 3 ? 'South' : 'North']);
  const dataset = await team.createDataset('Orders', { Region: 'text' }, { rows });
  const { board } = await createBoardOf(team, {
    Rows: { kind: 'number', dataset_id: dataset },
    Regions: { kind: 'leaderboard', dataset_id: dataset, config: { groupBy: 'c1' }, x: 4 },
  });
  const page = await openAs(team.owner, '/files');
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/rpc/read_records', (route) => released.then(() => route.continue()));
  await page.goto(`/boards/${board}`);
  await expect(figure(page, 'Rows')).toContainText('6,000');

  await figure(page, 'Regions').getByRole('button', { name: /North/ }).click();
  await expect(figure(page, 'Rows')).toHaveAttribute('aria-busy', 'true');
  await expect(figure(page, 'Rows')).not.toContainText('6,000');
  await expect(figure(page, 'Rows')).toContainText('Loading rows');

  await page.goBack();
  await expect(figure(page, 'Rows')).toContainText('6,000');

  await test.step('a widget’s settings can be changed meanwhile', async () => {
    const panel = await openSettings(page, 'Regions');
    await panel.getByLabel('Calculation').selectOption('distinct');
    await expect(figure(page, 'Regions')).not.toContainText('4,000');
    await expect(figure(page, 'Regions').getByRole('button', { name: /North/ })).toBeVisible();
    await panel.getByRole('button', { name: 'Close' }).click();
  });

  await test.step('and a widget added', async () => {
    await page.getByRole('button', { name: 'Add widget' }).click();
    await page.getByRole('button', { name: /^Table/ }).click();
    await expect(figure(page, 'Records')).toContainText('South');
    await page.getByRole('button', { name: 'Close' }).click();
  });

  const drawn = await figure(page, 'Rows').getByText('6,000').elementHandle();
  release();
  await page.getByRole('button', { name: 'Options for Rows' }).click();
  await expect(page.getByRole('menuitem', { name: 'Show rows' })).toBeVisible();
  expect(await drawn!.evaluate((it) => it.isConnected), 'its own numbers take over in place').toBe(
    true,
  );
});
