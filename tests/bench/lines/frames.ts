import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { feedFor } from '../../support/feed.ts';
import { seededRandom } from '../../support/random.ts';
import { boardPaintedAt, createFullBoard } from '../support/boards.ts';
import { counted } from '../support/measure.ts';
import { byName, order } from '../support/orders.ts';
import type { Samples } from '../support/report.ts';
import type { Stage } from '../support/stage.ts';

const ROWS_A_SECOND = 2000;
const REQUESTS_A_SECOND = 10;
const FED_SECONDS = 5;
const IDLE_SECONDS = 2;
/** For the cache to be written after loading, and flashes to fade after a feed. */
const REST_MS = 2500;

function frameRate(page: Page, seconds: number) {
  return page.evaluate(async (duration) => {
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < duration * 1000; frames++) {
      await new Promise(requestAnimationFrame);
    }
    return (frames * 1000) / (performance.now() - start);
  }, seconds);
}

export async function frames(stage: Stage, samples: Samples, rounds: number) {
  const { dataset } = await stage.large();
  // The feed's rows would spoil it for the grid, which then loads its own.
  if (dataset === stage.pushed) stage.pushed = undefined;
  const totals = await stage.storedTotals(dataset);
  const feed = await feedFor(stage.server, stage.team, dataset);
  const { page } = await stage.browser(stage.colleague);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.goto(`/boards/${await createFullBoard(stage.team, dataset)}`);
  await boardPaintedAt(page, totals);

  const random = seededRandom(3);
  function nextOrder() {
    const row = byName(order(5_000_000 + ++totals.rows, random));
    totals.cents += Math.round(Number(row.Amount) * 100);
    return row;
  }
  /** Each request leaves on time, whether or not the last has been answered. */
  async function send(_: unknown, request: number) {
    const rows = Array.from({ length: ROWS_A_SECOND / REQUESTS_A_SECOND }, nextOrder);
    await sleep((request * 1000) / REQUESTS_A_SECOND);
    const { body } = await feed.post(rows, 'mode=append');
    assert.equal(body.added, rows.length, JSON.stringify(body));
  }

  for (let round = 0; round < rounds; round++) {
    await sleep(REST_MS);
    const idle = await frameRate(page, IDLE_SECONDS);
    const requests = Array.from({ length: FED_SECONDS * REQUESTS_A_SECOND }, send);
    const start = Date.now();
    const [fed] = await Promise.all([frameRate(page, FED_SECONDS), ...requests]);
    const painted = await boardPaintedAt(page, totals);
    samples.add(
      {
        work: `Frames while 12 widgets on ${counted(stage.file.rows)} rows take ${counted(ROWS_A_SECOND)} a second`,
        reference: 'Idle',
        unit: 'fps',
        target: { atLeast: 0.8 },
      },
      fed,
      idle,
    );
    // The frames mean nothing unless the board kept up.
    samples.add(
      {
        work: 'Frames: first row sent to last row painted',
        reference: 'The feed’s length',
        target: { atMost: 1.2 },
      },
      painted - start,
      FED_SECONDS * 1000,
    );
  }
}
