import { setTimeout as sleep } from 'node:timers/promises';
import { cell } from '../../../e2e/support/grid.ts';
import { paintedAt, type Browser } from '../support/browser.ts';
import { counted, FRAME_MS, interleaved, p95, timed } from '../support/measure.ts';
import type { Samples } from '../support/report.ts';
import { nextMessage, startRelay } from '../support/sockets.ts';
import { SMALL_ROWS, type Stage } from '../support/stage.ts';

const EDITS_A_ROUND = 20;
const WARM_UP_EDITS = 3;
/** A quick typist's pause, in which both pages finish with the last edit. */
const PAUSE_MS = 150;
const UNITS_COLUMN = 7;
const EDITED_CELL = `[aria-rowindex="2"] [aria-colindex="${UNITS_COLUMN + 1}"]`;

/** Runs in the page. */
function nextEnterAt() {
  return new Promise<number>((resolve) => {
    addEventListener('keydown', () => resolve(Date.now()), { capture: true, once: true });
  });
}

/** Returns a function that edits one grid, and times Enter there to the paint of the other. */
async function gridEditor(typist: Browser, watcher: Browser, dataset: string) {
  const path = `/datasets/${dataset}`;
  const [from, to] = await Promise.all([typist.openTab(path), watcher.openTab(path)]);
  await Promise.all([paintedAt(from, EDITED_CELL), paintedAt(to, EDITED_CELL)]);
  await cell(from, 1, UNITS_COLUMN).click();

  let units = 100;
  return async () => {
    const text = String(++units);
    // Each browser has a tab for each dataset, and slows the one behind.
    await Promise.all([from.bringToFront(), to.bringToFront()]);
    await from.keyboard.type(text);
    const times = Promise.all([from.evaluate(nextEnterAt), paintedAt(to, EDITED_CELL, text)]);
    await sleep(PAUSE_MS);
    await from.keyboard.press('Enter');
    const [entered, painted] = await times;
    await from.keyboard.press('ArrowUp');
    return painted - entered;
  };
}

export async function edit(stage: Stage, samples: Samples, rounds: number) {
  const [small, large] = [await stage.small(), await stage.keyed()];
  const typist = await stage.browser(stage.team.owner);
  const watcher = await stage.browser(stage.colleague);
  const editors = [
    await gridEditor(typist, watcher, small),
    await gridEditor(typist, watcher, large),
  ];

  const relay = await startRelay();
  const [sender, receiver] = [await relay.connect(), await relay.connect()];
  let units = 100;
  async function bareEdit() {
    const body = JSON.stringify({ id: 0, cells: { c7: ++units } });
    await sleep(PAUSE_MS);
    const ms = await timed(async () => {
      await stage.callBare('bare_edit', body);
      sender.send(body);
      await nextMessage(receiver);
    });
    return ms + FRAME_MS;
  }

  await interleaved(WARM_UP_EDITS, [bareEdit, ...editors]);
  for (let round = 0; round < rounds; round++) {
    const times = await interleaved(EDITS_A_ROUND, [bareEdit, ...editors]);
    const [bare, atSmall, atLarge] = times.map(p95);
    samples.add(
      {
        work: 'Cell edit to paint in another browser, p95',
        reference: 'Bare call + relay + frame',
        target: { atMost: 2 },
      },
      atSmall,
      bare,
    );
    samples.add(
      {
        work: `Cell edit at ${counted(stage.file.rows)} rows, p95`,
        reference: `At ${counted(SMALL_ROWS)}`,
        target: { atMost: 1.3 },
      },
      atLarge,
      atSmall,
    );
  }
  relay.stop();
}
