// npm run bench:soak -- runner: a runner under a steady feed. See docs/performance.md.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, type Browser } from '@playwright/test';
import { pairWall } from '../../e2e/support/wall.ts';
import { feedFor } from '../support/feed.ts';
import { seededRandom } from '../support/random.ts';
import { call } from '../support/team.ts';
import { listen } from '../support/web.ts';
import { boardPaintedAt } from './support/boards.ts';
import { median, PATIENCE_MS } from './support/measure.ts';
import { byName, order } from './support/orders.ts';
import { runnerMemory } from './support/runner-memory.ts';
import { SMALL_ROWS, Stage } from './support/stage.ts';

const UPDATES = Number(process.env.SOAK_UPDATES ?? 100_000);
/** Until the log of changes is full, and the first Realtime messages have been cleared away. */
const WARM_UP_STRETCHES = 4;
const STRETCHES = 2;
const ROWS_PER_WRITE = 100;
const WRITE_EVERY_MS = 100;
const WRITES_PER_SAMPLE = 50;
const MOST_GROWTH = 1.1;

/** Those on a total hover about their limits, so that they fire and recover. */
function alertsAround(cents: number, destinations: string[]) {
  const measure = { op: 'sum', column: 'c6' };
  return Array.from({ length: 5 }, (_, step) => [
    { measure, above: (cents / 100) * (0.998 + step / 1000) },
    { measure, groupBy: 'c3', above: (cents / 600) * (0.98 + step / 100) },
    { above: 1e12 + step, range: { kind: 'this', unit: 'day' }, for_seconds: 60 },
    { when: 'row', filter: { column: 'c6', op: 'gt', value: 995 + step } },
  ]).flatMap((rules) => rules.map((rule) => ({ ...rule, destinations })));
}

async function soak(stage: Stage, browser: Browser, hook: Awaited<ReturnType<typeof listen>>) {
  const { server, team } = stage;
  const openPage = () =>
    browser.newPage({ baseURL: server.url, viewport: { width: 960, height: 540 } });
  const board = await stage.published();
  const [screen, switchedOff] = [await openPage(), await openPage()];
  for (const page of [screen, switchedOff]) {
    await pairWall(team, page, [board.id]);
    await boardPaintedAt(page, board.totals);
  }
  await switchedOff.close();
  const links = [await board.share(), await board.share('Rows')];
  const destination = { name: 'Soak', kind: 'webhook', url: hook.url };
  const { id } = await call(team.owner, 'save_destination', {
    workspace: team.workspace,
    destination,
  });
  for (const [index, rule] of alertsAround(board.totals.cents, [id]).entries()) {
    const alert = { name: `Alert ${index}`, ...rule };
    await call(team.owner, 'save_alert', { dataset: board.dataset, alert });
  }

  const feed = await feedFor(server, team, board.dataset);
  const visitor = server.client();
  const random = seededRandom(9);
  let updates = 0;
  async function write() {
    const nextOrder = () => byName(order(1 + (updates++ % SMALL_ROWS), random));
    const { body } = await feed.post(
      Array.from({ length: ROWS_PER_WRITE }, nextOrder),
      'mode=merge',
    );
    expect(body.changed, JSON.stringify(body)).toBe(ROWS_PER_WRITE);
  }

  /** Memory rises and falls with each garbage collection, so its gauge is a stretch's median. */
  async function stretch() {
    const [memory, startedAt] = [[] as number[], Date.now()];
    for (let writes = 0; writes < UPDATES / ROWS_PER_WRITE; writes++) {
      await Promise.all([write(), sleep(WRITE_EVERY_MS)]);
      if (writes % WRITES_PER_SAMPLE !== 0) continue;
      memory.push(await runnerMemory(server));
      // As an open page does. Without it, the runner would take a link to be unwatched.
      for (const { token } of links) await call(visitor, 'read_share', { token });
    }
    const stored = await stage.storedTotals(board.dataset);
    await expect(() => boardPaintedAt(screen, stored)).toPass({ timeout: PATIENCE_MS });
    const [{ bytes }] = await server.sql(
      'select pg_database_size(current_database())::float8 bytes',
    );
    const gauges = {
      'memory, MB': Math.round(median(memory) / 1e6),
      'database, MB': Math.round(bytes / 1e6),
    };
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    console.log(
      `${updates} updates, ${hook.requests.length} alerts sent, ${seconds} s:`,
      JSON.stringify(gauges),
    );
    return gauges;
  }

  const readings = [];
  while (readings.length < WARM_UP_STRETCHES + STRETCHES) readings.push(await stretch());
  expect(hook.requests.length).toBeGreaterThan(0);
  for (const [gauge, level] of Object.entries(readings[WARM_UP_STRETCHES - 1])) {
    expect.soft(readings.at(-1)[gauge], gauge).toBeLessThanOrEqual(level * MOST_GROWTH);
  }
}

test('a runner and its database do not grow under a feed', async ({ browser }) => {
  const stage = await Stage.start({ name: 'PGlite' }, SMALL_ROWS, { hasRunner: true });
  const hook = await listen(() => '');
  try {
    await soak(stage, browser, hook);
  } finally {
    hook.close();
    await stage.stop();
  }
});
