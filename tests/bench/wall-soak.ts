// npm run bench:soak -- wall: weeks of a wall screen's work, as fast as it will go. See docs/performance.md.
import { figure } from '../../e2e/support/boards.ts';
import { expect, test } from '../../e2e/support/fixtures.ts';
import { createShowcase, pairWall, rotatesThrough, sale, stepTo } from '../../e2e/support/wall.ts';
import { call, cellsOf } from '../support/team.ts';
import { attachGauges } from './soak-gauges.ts';

const ROWS = 200;
/** A multiple of 10, so that each reading is taken on the same board. */
const ROTATIONS = Number(process.env.SOAK_ROTATIONS ?? 500);
/** V8 goes on compiling the code that draws a board for hundreds of rotations. */
const WARM_UP_ROTATIONS = (ROTATIONS * 2) / 5;
const READINGS = 5;
const WRITES_PER_ROTATION = 2;
const ROWS_PER_WRITE = 100;
const MOST_GROWTH = 1.1;

async function doesNotGrow({ server, team, newBrowser, hasRunner }) {
  const { dataset, sales, operations } = await createShowcase(team, ROWS);
  const tv = await newBrowser({ viewport: { width: 960, height: 540 } });
  const readGauges = await attachGauges(tv);
  await pairWall(team, tv, [operations, sales]);
  await rotatesThrough(tv, 2);
  await stepTo(tv, 'Sales');
  let reloads = 0;
  tv.on('load', () => (reloads += 1));

  let updates = 0;
  async function write() {
    for (let count = 0; count < WRITES_PER_ROTATION; count++) {
      const rows = Array.from({ length: ROWS_PER_WRITE }, () => {
        updates += 1;
        return { id: 1 + (updates % ROWS), ...cellsOf(sale(ROWS + updates)) };
      });
      await call(team.owner, 'edit_records', { dataset, rows, by_hand: false });
    }
  }

  /** Ends on the same board each time, once its total is the database's. */
  async function soak(rotations: number) {
    for (let turn = 0; turn < rotations; turn++) {
      await Promise.all([write(), stepTo(tv, turn % 2 === 0 ? 'Operations' : 'Sales')]);
    }
    const [stored] = await server.sql<{ units: number }>(
      `select sum((cells ->> 'c5')::integer)::integer as units from public.records`,
    );
    await expect(figure(tv, 'Units sold')).toContainText(stored!.units.toLocaleString('en-US'));
    return readGauges();
  }

  const warm = await soak(WARM_UP_ROTATIONS);
  const [updatesWhenWarm, startedAt] = [updates, Date.now()];
  let last = warm;
  console.log('After warm-up:', JSON.stringify(warm));
  for (let reading = 1; reading <= READINGS; reading++) {
    last = await soak(ROTATIONS / READINGS);
    const progress = `${(reading * ROTATIONS) / READINGS} rotations, ${updates - updatesWhenWarm} updates`;
    console.log(
      `${progress}, ${Math.round((Date.now() - startedAt) / 1000)} s:`,
      JSON.stringify(last),
    );
  }

  expect(reloads).toBe(0);
  for (const [gauge, level] of Object.entries(warm)) {
    // A screen that is sent its results has no worker.
    expect.soft(level > 0, gauge).toBe(!(hasRunner && gauge === 'worker heap, kB'));
    expect.soft(last[gauge], gauge).toBeLessThanOrEqual(level * MOST_GROWTH);
  }
}

test('a screen that is sent its results does not grow', doesNotGrow);

test.describe('without a runner', () => {
  test.use({ hasRunner: false });
  test('a screen that computes for itself does not grow', doesNotGrow);
});
