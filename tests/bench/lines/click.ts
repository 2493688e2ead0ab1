import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { figure } from '../../../e2e/support/boards.ts';
import { boardPaintedAt, createFullBoard, valueOf } from '../support/boards.ts';
import { counted, interleaved, p95 } from '../support/measure.ts';
import { CHANNELS, ordersFile, REGIONS } from '../support/orders.ts';
import type { Samples } from '../support/report.ts';
import type { Stage } from '../support/stage.ts';

const FEW_ROWS = 1000;
const LAPS_A_ROUND = 3;
/** A person's look at the board before the next click. */
const PAUSE_MS = 400;
const CLICK_PATIENCE_MS = 20_000;
const FED_ROWS = 200;
const FEED_EVERY_MS = 100;
const VALUES_A_COLUMN = 3;

/** Three values of one column and then none, and the same for another. The last is clicked twice. */
async function lapOn(page: Page) {
  const clicks = [];
  for (const [widget, column] of [
    ['By region', 'c3'],
    ['Channels', 'c5'],
  ]) {
    const marks = await figure(page, widget)
      .getByRole('button', { pressed: false })
      .allInnerTexts();
    const shown = marks.flatMap((text) =>
      [...REGIONS, ...CHANNELS].filter((it) => text.startsWith(it)),
    );
    const values = shown.slice(0, VALUES_A_COLUMN);
    assert.equal(values.length, VALUES_A_COLUMN);
    clicks.push(...values.map((value) => ({ widget, column, value, lifts: false })));
    clicks.push({ ...clicks.at(-1), lifts: true });
  }
  return clicks;
}

/** Runs in the page: from the next click until the count, and every other widget's chart, is painted anew. */
function timeNextClick({ selector, count, clicked, patience }) {
  const charts = document.querySelectorAll(
    `figure:not([aria-label="${clicked}"]) .recharts-wrapper`,
  );
  const waiting = new Set(Array.from(charts, (chart) => chart.closest('figure')));
  let start = NaN;
  addEventListener('click', (event) => (start = event.timeStamp), { capture: true, once: true });
  return new Promise<number>((resolve, reject) => {
    const lacking = () => Array.from(waiting, (it) => it!.ariaLabel).join(', ');
    const giveUp = setTimeout(
      () => reject(new Error(`No ${count} rows in ${lacking()}`)),
      patience,
    );
    const observer = new MutationObserver((changes) => {
      if (document.querySelector(selector)?.textContent !== count) return;
      for (const { target } of changes) {
        const element = target instanceof Text ? target.parentElement : target;
        if (element instanceof SVGElement) waiting.delete(element.closest('figure'));
      }
      if (waiting.size > 0) return;
      observer.disconnect();
      clearTimeout(giveUp);
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ['d'] };
    observer.observe(document, changes);
  });
}

/** Rewrites some rows' amounts ten times a second, so that the counts stay. Ends by restoring them. */
async function duringFeed<Outcome>(stage: Stage, dataset: string, work: () => Promise<Outcome>) {
  const stored = await stage.server.sql(
    `select id::integer, (cells -> 'c6')::float8 as c6 from public.records
     where dataset_id = $1 order by id limit ${FED_ROWS}`,
    [dataset],
  );
  function write(more: number) {
    const rows = stored.map(({ id, c6 }) => ({ id, c6: more === 0 ? c6 : Math.round(c6) + more }));
    return stage.callBare('edit_records', JSON.stringify({ dataset, rows, by_hand: false }));
  }
  const writes: Promise<unknown>[] = [];
  const timer = setInterval(() => writes.push(write(writes.length + 1)), FEED_EVERY_MS);
  const outcome = await work().finally(() => clearInterval(timer));
  await Promise.all(writes);
  await write(0);
  return outcome;
}

/** Opens the twelve widgets in a browser of their own. Returns what times a lap of clicks there. */
async function explorer(stage: Stage, dataset: string) {
  const whole = await stage.storedTotals(dataset);
  const parts = await stage.server.sql(
    `select coalesce(cells ->> 'c3', '') as c3, coalesce(cells ->> 'c5', '') as c5,
       count(*)::integer as rows, sum((cells -> 'c6')::numeric * 100)::float8 as cents
     from public.records where dataset_id = $1 group by 1, 2`,
    [dataset],
  );
  function totalsOf(column: string, value: string) {
    const matching = parts.filter((part) => part[column] === value);
    const sum = (field: string) => matching.reduce((total, part) => total + part[field], 0);
    return { rows: sum('rows'), cents: sum('cents') };
  }
  const { page } = await stage.browser(stage.colleague);
  await page.setViewportSize({ width: 1920, height: 1400 });
  await page.goto(`/boards/${await createFullBoard(stage.team, dataset)}`);
  await boardPaintedAt(page, whole);
  const clicks = await lapOn(page);

  async function lap(isFed: boolean) {
    const times: number[] = [];
    for (const { widget, column, value, lifts } of clicks) {
      const totals = lifts ? whole : totalsOf(column, value);
      const mark = figure(page, widget).getByRole('button', { name: new RegExp(`^${value}`) });
      await mark.hover({ timeout: CLICK_PATIENCE_MS });
      const wanted = { selector: valueOf('Rows'), count: counted(totals.rows), clicked: widget };
      assert.notEqual(await page.locator(wanted.selector).first().textContent(), wanted.count);
      const time = page.evaluate(timeNextClick, { ...wanted, patience: CLICK_PATIENCE_MS });
      await sleep(PAUSE_MS);
      await mark.click();
      times.push(await time);
      if (!isFed) await boardPaintedAt(page, totals);
    }
    return times;
  }
  return (isFed: boolean) => (isFed ? duringFeed(stage, dataset, () => lap(true)) : lap(false));
}

export async function click(stage: Stage, samples: Samples, rounds: number) {
  const sides = [
    await explorer(stage, (await stage.large()).dataset),
    await explorer(stage, await stage.load(ordersFile(FEW_ROWS))),
  ];
  const work = `A click to twelve painted widgets on ${counted(stage.file.rows)} rows, p95`;
  const line = { reference: `On ${counted(FEW_ROWS)}`, target: { atMost: 1.5 } };

  for (const lap of sides) await lap(false);
  for (let round = 0; round < rounds; round++) {
    for (const isFed of [false, true]) {
      const laps = await interleaved(
        LAPS_A_ROUND,
        sides.map((lap) => () => lap(isFed)),
      );
      const [many, few] = laps.map((times) => p95(times.flat()));
      samples.add({ ...line, work: isFed ? `${work}, under a feed` : work }, many, few);
    }
  }
}
