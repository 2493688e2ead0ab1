import { setTimeout as sleep } from 'node:timers/promises';
import { boardPaintedAt, rowsPaintedAt, untilOwnRows } from '../support/boards.ts';
import { p95 } from '../support/measure.ts';
import type { Samples } from '../support/report.ts';
import type { Stage } from '../support/stage.ts';

const WRITES_A_ROUND = 20;
const WARM_UP_WRITES = 3;
/** Longer than a runner rests after publishing, so that each write is a lone one. */
const PAUSE_MS = 400;

/** A screen and a member's browser show the same board, and both are timed on the same writes. */
export async function screenWrite(stage: Stage, samples: Samples, rounds: number) {
  const board = await stage.published();
  const screen = await board.pair();
  const member = await stage.browser(stage.colleague);
  await member.page.goto(`/boards/${board.id}`);
  await untilOwnRows(member.page);
  const pages = [screen.browser.page, member.page];

  async function timeWrites(count: number) {
    const times: number[][] = [];
    while (times.length < count) {
      const painted = pages.map((page) => rowsPaintedAt(page, board.totals.rows + 1));
      await sleep(PAUSE_MS);
      const start = Date.now();
      const [paintedAt] = await Promise.all([Promise.all(painted), board.addOrder()]);
      times.push(paintedAt.map((at) => at - start));
    }
    for (const page of pages) await boardPaintedAt(page, board.totals);
    return pages.map((_, side) => p95(times.map((both) => both[side])));
  }

  await timeWrites(WARM_UP_WRITES);
  for (let round = 0; round < rounds; round++) {
    const [onScreen, forMember] = await timeWrites(WRITES_A_ROUND);
    samples.add(
      {
        work: 'A write to its paint on a screen, p95',
        reference: 'In a member’s browser',
        target: { atMost: 2 },
      },
      onScreen,
      forMember,
    );
  }
  await screen.revoke();
  await board.removeAddedOrders();
}
