/** The lines that move a whole dataset, each against the round's bare write and read. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import { call } from '../../support/team.ts';
import { boardPaintedAt, copyBoard } from '../support/boards.ts';
import { paintedAt } from '../support/browser.ts';
import { counted, p95, PATIENCE_MS } from '../support/measure.ts';
import { ordersFile, type Totals } from '../support/orders.ts';
import { note, type Samples } from '../support/report.ts';
import { heartbeatsDuring } from '../support/sockets.ts';
import { FEW_ROWS, type Stage } from '../support/stage.ts';

const IDLE_MS = 2000;
const HEARTBEAT_ALLOWANCE_MS = 50;
const BOARD_LINK = 'nav a[href^="/boards/"]';
const FILE_INPUT = 'input[type=file]';
const IMPORT_BUTTON = '[role=dialog] button[data-variant=primary]:enabled';

/** Clicks from inside the page, in the first frame in which a person could. */
async function clickWhenShown(page: Page, selector: string) {
  const shownAt = await paintedAt(page, selector);
  await page.evaluate((it) => document.querySelector<HTMLElement>(it)!.click(), selector);
  return shownAt;
}

async function openHome(page: Page) {
  await page.goto('/');
  await paintedAt(page, FILE_INPUT);
}

export async function drop(stage: Stage, samples: Samples) {
  const { server, team, file } = stage;
  const { page: dropper } = await stage.browser(team.owner);
  const { page: watcher } = await stage.browser(stage.colleague);
  await Promise.all([openHome(dropper), openHome(watcher), stage.settle()]);
  const idle = await heartbeatsDuring(server, () => sleep(IDLE_MS));

  const start = Date.now();
  let [previewed, committed] = [0, 0];
  const busy = await heartbeatsDuring(server, async () => {
    await dropper.locator(FILE_INPUT).setInputFiles(file.path);
    previewed = await clickWhenShown(dropper, IMPORT_BUTTON);
    committed = await clickWhenShown(watcher, BOARD_LINK);
  });
  const painted = await boardPaintedAt(watcher, file);
  note(
    `preview ${previewed - start} ms, import ${committed - previewed} ms, load ${painted - committed} ms`,
  );

  await boardPaintedAt(dropper, file);
  const { data } = await team.owner.from('datasets').select('id').single().throwOnError();
  stage.dropped = { dataset: data.id, board: watcher.url().split('/').at(-1)! };
  await stage.closeBrowsers();

  const rows = counted(file.rows);
  const { write, read } = await stage.bare();
  samples.add(
    {
      work: `Drop to chart painted in a second browser, ${rows} rows`,
      reference: 'Bare write + read',
      target: { atMost: file.rows >= 1_000_000 ? 1 : 1.5 },
    },
    painted - start,
    write + read,
  );
  samples.add(
    {
      work: `Heartbeat during a ${rows}-row import, p95`,
      reference: 'Idle + 50 ms',
      target: { atMost: 1 },
    },
    p95(busy),
    p95(idle) + HEARTBEAT_ALLOWANCE_MS,
  );
}

export async function push(stage: Stage, samples: Samples) {
  const { rows, cents } = stage.file;
  const dataset = await stage.createDataset();
  await stage.settle();
  const ms = await stage.push(stage.file, dataset);
  assert.deepEqual(await stage.storedTotals(dataset), { rows, cents });
  stage.pushed = dataset;
  samples.add(
    {
      work: `\`tallywall push\`, ${counted(rows)} rows with a key`,
      reference: 'Bare write',
      target: { atMost: 1.5 },
    },
    ms,
    (await stage.bare()).write,
  );
}

async function timeOpening(page: Page, board: string, totals: Totals) {
  const start = Date.now();
  await page.goto(`/boards/${board}`, { waitUntil: 'commit' });
  return (await boardPaintedAt(page, totals)) - start;
}

/** Runs in the page. */
function countCachedDatasets() {
  return new Promise((resolve) => {
    const opening = indexedDB.open('tallywall-cache');
    opening.onsuccess = () => {
      const counting = opening.result.transaction('datasets').objectStore('datasets').count();
      counting.onsuccess = () => resolve(counting.result);
    };
  });
}

/** Runs in the page. */
function receivedBytes() {
  const answers = ['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type));
  return answers.reduce((sum, answer) => sum + answer['transferSize'], 0);
}

/** The runner is gone again afterwards, so that no published result can pass for the browser's own. */
async function haveSnapshotMade({ server, team }: Stage, dataset: string) {
  const runner = await server.startRunner();
  const start = Date.now();
  const read = () => call(team.owner, 'read_snapshot', { dataset });
  await expect.poll(read, { timeout: PATIENCE_MS, intervals: [250] }).not.toBeNull();
  note(`the snapshot took ${Date.now() - start} ms`);
  runner.child.kill();
  await runner.ended;
  await server.sql('select private.set_has_runner(false)');
}

/**
 * Opens a board in a new profile, without a snapshot and with one, and again after a restart and a
 * change to catch up with.
 */
export async function open(stage: Stage, samples: Samples) {
  const { file, team } = stage;
  assert(file.rows >= 10_000, 'A browser does not cache fewer than 10,000 rows.');
  const { dataset, board: original } = await stage.large();
  const { read } = await stage.bare();
  const { page } = await stage.browser(stage.colleague);
  await stage.settle();
  const withoutSnapshot = await timeOpening(page, original, file);
  await stage.closeBrowsers();

  await haveSnapshotMade(stage, dataset);
  const board = await copyBoard(team, original, dataset);
  const browser = await stage.browser(stage.colleague);
  await browser.page.addInitScript(() => performance.setResourceTimingBufferSize(1e5));
  await stage.settle();
  const first = await timeOpening(browser.page, board, file);
  const bytes = await browser.page.evaluate(receivedBytes);
  const isCached = () => browser.page.evaluate(countCachedDatasets);
  await expect.poll(isCached, { timeout: PATIENCE_MS }).toBe(1);
  const withRows = await browser.memory();

  await browser.restart();
  const { ids } = await call(team.owner, 'edit_records', {
    dataset,
    rows: [{ c1: 'Late', c6: 5 }],
  });
  const again = await timeOpening(browser.page, board, {
    rows: file.rows + 1,
    cents: file.cents + 500,
  });
  await call(team.owner, 'edit_records', { dataset, remove: ids });

  await browser.restart();
  const few = ordersFile(FEW_ROWS);
  const fewBoard = await copyBoard(team, board, await stage.load(few));
  note(`opened again over ${FEW_ROWS} rows: ${await timeOpening(browser.page, fewBoard, few)} ms`);
  const withoutRows = await browser.memory();

  const rows = counted(file.rows);
  for (const [when, ms, atMost] of [
    ['in a new browser', first, 0.3],
    ['in a new browser, with no runner', withoutSnapshot, 1.2],
    ['opened again', again, 0.15],
  ] as const) {
    const work = `Rows ready to explore, ${rows} of them, ${when}`;
    samples.add({ work, reference: 'Bare read', target: { atMost } }, ms, read);
  }
  samples.add(
    {
      work: `Bytes for a new browser’s load of ${rows} rows`,
      reference: 'The CSV',
      unit: 'bytes',
      target: { atMost: 0.3 },
      anyDatabase: true,
    },
    bytes,
    file.bytes,
  );
  samples.add(
    {
      work: `Browser memory for ${rows} rows`,
      reference: 'The CSV',
      unit: 'bytes',
      target: { atMost: 3 },
      anyDatabase: true,
    },
    withRows - withoutRows,
    file.bytes,
  );
}
