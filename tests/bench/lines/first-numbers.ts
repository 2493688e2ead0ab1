import assert from 'node:assert/strict';
import type { PublishedBoard } from '../support/audiences.ts';
import { boardPaintedAt, rowsPaintedAt } from '../support/boards.ts';
import type { Browser } from '../support/browser.ts';
import { counted } from '../support/measure.ts';
import { note, type Samples } from '../support/report.ts';
import { FEW_ROWS, type Stage } from '../support/stage.ts';

/** Runs in the page, before its own scripts. Resource timing does not see what a socket brings. */
function countSocketBytes() {
  window['socketBytes'] = 0;
  window.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
      super(url, protocols);
      this.addEventListener('message', ({ data }) => {
        window['socketBytes'] += new Blob([data]).size;
      });
    }
  };
}

/** Runs in the page. */
async function receivedBytes() {
  await document.fonts.ready;
  const answers = ['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type));
  return answers.reduce((sum, answer) => sum + answer['transferSize'], window['socketBytes']);
}

/** Returns a function for each kind of viewer, which opens the board in a new browser. */
async function viewersOf(stage: Stage, board: PublishedBoard) {
  const link = await board.share();
  const screen = await board.pair();
  const pairing = await screen.browser.page.evaluate(() => Object.entries(localStorage));
  await stage.closeBrowsers();
  await board.untilPublished();

  async function open({ page }: Browser, path: string) {
    const start = Date.now();
    await page.goto(path, { waitUntil: 'commit' });
    const [first, all] = await Promise.all([
      rowsPaintedAt(page, board.totals.rows),
      boardPaintedAt(page, board.totals),
    ]);
    note(`${counted(board.totals.rows)} rows: first ${first - start} ms, all ${all - start} ms`);
    return { ms: first - start };
  }

  return {
    member: async () => open(await stage.browser(stage.colleague), `/boards/${board.id}`),
    link: async () => open(await stage.browser(), `/share/${link.token}`),
    async screen() {
      const browser = await stage.browser();
      const { page } = browser;
      await page.addInitScript(
        (kept) => kept.forEach(([key, it]) => localStorage.setItem(key, it)),
        pairing,
      );
      await page.addInitScript(countSocketBytes);
      const { ms } = await open(browser, '/wall');
      assert.equal(page.workers().length, 0, 'A worker’s downloads would not be counted.');
      const bytes = await page.evaluate(receivedBytes);
      return { ms, bytes, memory: await browser.memory(), heap: await browser.heap() };
    },
    revoke: () => Promise.all([link.revoke(), screen.revoke()]),
  };
}

export async function firstNumbers(stage: Stage, samples: Samples, rounds: number) {
  const boards = [await stage.published(), await stage.published(FEW_ROWS)];
  const sides = [await viewersOf(stage, boards[0]), await viewersOf(stage, boards[1])];
  const board = `a ${counted(stage.file.rows)}-row board`;
  const reference = `Over ${FEW_ROWS} rows`;
  const size = { reference, unit: 'bytes', target: { atMost: 1.2 }, anyDatabase: true } as const;
  await stage.settle();

  for (let round = 0; round < rounds; round++) {
    for (const viewer of ['member', 'screen', 'link']) {
      const visits = [];
      // The reference goes first, so that it never waits behind rows that were left loading.
      for (const side of sides.toReversed()) {
        visits.push(await side[viewer]());
        await stage.closeBrowsers();
      }
      const [few, many] = visits;
      const work = `First numbers on ${board} in a new browser: ${viewer}`;
      samples.add({ work, reference, target: { atMost: 1.3 } }, many.ms, few.ms);
      if (viewer !== 'screen') continue;
      for (const gauge of ['bytes', 'memory', 'heap']) {
        samples.add({ work: `Screen’s ${gauge} for ${board}`, ...size }, many[gauge], few[gauge]);
      }
    }
  }
  for (const side of sides) await side.revoke();
}
