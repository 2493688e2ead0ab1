import { setTimeout as pause } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { call } from '../tests/support/team.ts';
import { press } from './support/accounts.ts';
import { createBoard, figure } from './support/boards.ts';
import { expect, test } from './support/fixtures.ts';
import { addRow, pairWall } from './support/wall.ts';

/** Supabase's free plan, which counts each send and each delivery, averaged over a minute. */
const FREE_MESSAGES_PER_SECOND = 100;
const MINUTE_MS = 60_000;

// The minute is the subject here. A slower machine does less in it, which cannot fail the test.
test('five people, one presenting, and two screens in a busy minute fit the free plan', async ({
  server,
  team,
  newBrowser,
  openAs,
}) => {
  test.slow();
  const dataset = await team.createDataset('Orders', { Amount: 'number' }, { rows: [[1]] });
  const board = await createBoard(team, 'Sales', [
    { kind: 'number', title: 'Rows', dataset_id: dataset },
    { kind: 'text', title: 'Tall', y: 3, w: 12, h: 19 },
  ]);
  const { data: widget } = await team.owner
    .from('widgets')
    .select('id')
    .eq('title', 'Rows')
    .single();

  let frames = 0;
  function countFrames(page: Page) {
    const count = ({ payload }: { payload: string | Buffer }) => {
      if (typeof payload !== 'string' || /"(broadcast|presence)/.test(payload)) frames += 1;
    };
    page.on('websocket', (socket) => socket.on('framesent', count).on('framereceived', count));
  }

  const people = [team.owner];
  for (const name of ['Ben', 'Cy', 'Dee', 'Eli']) people.push(await team.invite(name));
  const pages: Page[] = [];
  for (const person of people) {
    const page = await openAs(person, '/config.json', { viewport: { width: 1000, height: 500 } });
    countFrames(page);
    await page.goto(`/boards/${board}`);
    await expect(figure(page, 'Rows')).toContainText('1');
    pages.push(page);
  }
  for (let count = 0; count < 2; count++) {
    const tv = await newBrowser({ viewport: { width: 640, height: 360 } });
    countFrames(tv);
    await pairWall(team, tv);
    await expect(figure(tv, 'Rows')).toContainText('1');
  }

  const [presenter, ...others] = pages as [Page, ...Page[]];
  await press(presenter, 'Present');
  await presenter.getByLabel('Take a screen along').selectOption({ index: 1 });
  for (const page of others) await press(page, 'Follow');

  const changesSoFar = async () =>
    (await server.sql('select sum(seq)::integer as sum from private.streams'))[0].sum;
  const before = frames + (await changesSoFar());
  const end = Date.now() + MINUTE_MS;
  async function repeat(everyMs: number, act: (turn: number) => Promise<unknown>) {
    for (let turn = 0; Date.now() < end; turn++) await Promise.all([act(turn), pause(everyMs)]);
  }

  await Promise.all([
    ...pages.map((page) => repeat(100, (turn) => page.mouse.move(300 + ((turn * 7) % 600), 200))),
    repeat(100, (turn) => presenter.mouse.wheel(0, turn % 40 < 20 ? 20 : -20)),
    repeat(10_000, () => call(people[1], 'add_comment', { board, body: '@Cy why?' })),
    // Each person changes a cell every three seconds, a feed adds a row every second, and
    // someone changes a widget every two.
    ...people.map((person) =>
      repeat(3000, (turn) =>
        call(person, 'edit_records', { dataset, rows: [{ id: 1, c1: turn }] }),
      ),
    ),
    repeat(1000, () => addRow(team, dataset)),
    repeat(2000, (turn) =>
      call(team.owner, 'edit_widgets', {
        board,
        patches: [{ id: widget!.id, set: { w: 4 + (turn % 2) } }],
      }),
    ),
  ]);

  const perSecond = ((frames + (await changesSoFar()) - before) * 1000) / MINUTE_MS;
  console.log(`${Math.round(perSecond)} messages a second`);
  expect(perSecond).toBeGreaterThan(10);
  expect(perSecond).toBeLessThan(FREE_MESSAGES_PER_SECOND);
});
