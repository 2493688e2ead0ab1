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
      target: { atMost: 1.5 },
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

/** Opens a board in a new profile, and again after a restart and a change to catch up with. */
export async function open(stage: Stage, samples: Samples) {
  const { file, team } = stage;
  assert(file.rows >= 10_000, 'A browser does not cache fewer than 10,000 rows.');
  const { dataset, board } = await stage.large();
  const { read } = await stage.bare();
  const browser = await stage.browser(stage.colleague);
  await stage.settle();

  const first = await timeOpening(browser.page, board, file);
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
  await timeOpening(browser.page, await copyBoard(team, board, await stage.load(few)), few);
  const withoutRows = await browser.memory();

  const rows = counted(file.rows);
  const reference = 'Bare read';
  samples.add(
    { work: `Open a ${rows}-row board for the first time`, reference, target: { atMost: 1.2 } },
    first,
    read,
  );
  samples.add(
    { work: `Open the ${rows}-row board again`, reference, target: { atMost: 0.25 } },
    again,
    read,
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
