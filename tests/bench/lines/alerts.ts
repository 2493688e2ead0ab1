import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { call, maintain } from '../../support/team.ts';
import { listen } from '../../support/web.ts';
import { rowsPaintedAt } from '../support/boards.ts';
import { counted, p95, PATIENCE_MS } from '../support/measure.ts';
import type { Samples } from '../support/report.ts';
import type { Stage } from '../support/stage.ts';

const WRITES_A_ROUND = 20;
const WARM_UP_WRITES = 3;
/** Longer than a runner rests after publishing, so that each write is a lone one. */
const PAUSE_MS = 400;
const IDLE_ALERTS = 1000;
/** Long enough for every timer that a runner has: its check-ins, safety checks and clock. */
const IDLE_MS = 70_000;

/** Saves them, waits until each has been looked at, and returns what deletes them. */
async function addAlerts({ team, server }: Stage, dataset: string, rules: object[]) {
  const ids: string[] = [];
  for (const rule of rules) {
    const alert = { name: `Alert ${ids.length}`, ...rule };
    ids.push((await call(team.owner, 'save_alert', { dataset, alert })).id);
  }
  const unsettled = () =>
    server.sql(`select name, status, summary from private.alerts where status <> 'ok'`);
  await expect.poll(unsettled, { timeout: PATIENCE_MS, intervals: [500] }).toEqual([]);
  return async () => {
    for (const alert of ids) await call(team.owner, 'delete_alert', { dataset, alert });
  };
}

/** Each write passes one more alert's limit. A screen and a webhook are timed on the same writes. */
export async function alertWrite(stage: Stage, samples: Samples, rounds: number) {
  const { owner, workspace } = stage.team;
  const board = await stage.published();
  const screen = await board.pair();
  const arrivals = new EventEmitter();
  const hook = await listen(({ body }) => {
    arrivals.emit('message', { at: Date.now(), value: JSON.parse(body).data.value });
    return '';
  });
  const destination = { name: 'Benchmark', kind: 'webhook', url: hook.url };
  const { id } = await call(owner, 'save_destination', { workspace, destination });

  async function timeWrites(length: number) {
    const limits = Array.from({ length }, (_, index) => board.totals.rows + index);
    const rules = limits.map((above) => ({ above, destinations: [id] }));
    const removeAlerts = await addAlerts(stage, board.dataset, rules);
    const times: number[][] = [];
    for (const limit of limits) {
      const arrival = once(arrivals, 'message');
      const painted = rowsPaintedAt(screen.browser.page, limit + 1);
      await sleep(PAUSE_MS);
      const start = Date.now();
      const [[sent], paintedAt] = await Promise.all([arrival, painted, board.addOrder()]);
      assert.equal(sent.value, limit + 1);
      times.push([sent.at - start, paintedAt - start]);
    }
    await removeAlerts();
    return [0, 1].map((side) => p95(times.map((both) => both[side])));
  }

  await timeWrites(WARM_UP_WRITES);
  for (let round = 0; round < rounds; round++) {
    const [toWebhook, onScreen] = await timeWrites(WRITES_A_ROUND);
    samples.add(
      {
        work: 'A write to its alert at a webhook, p95',
        reference: 'To its paint on a screen',
        target: { atMost: 2 },
      },
      toWebhook,
      onScreen,
    );
  }
  hook.close();
  await screen.revoke();
  await board.removeAddedOrders();
}

/** Each row version of every table that lasts through a crash: a write of any kind changes this. */
async function rowVersions({ server }: Stage): Promise<Map<string, string>> {
  const tables = await server.sql(
    `select oid::regclass::text as name from pg_class
     where relkind = 'r' and relpersistence = 'p' and relnamespace::regnamespace::text in ('private', 'public')`,
  );
  const versions = new Map<string, string>();
  for (const name of tables.map((it) => String(it.name))) {
    const [{ version }] = await server.sql(
      `select concat(count(*), ' ', sum(xmin::text::bigint)) as version from ${name}`,
    );
    versions.set(name, version);
  }
  return versions;
}

export async function idleAlerts(stage: Stage, samples: Samples) {
  const kinds = [
    (n: number) => ({ above: 1e12 + n }),
    (n: number) => ({ measure: { op: 'sum', column: 'c6' }, above: 1e12 + n, groupBy: 'c3' }),
    (n: number) => ({ above: 1e12 + n, range: { kind: 'this', unit: 'day' }, for_seconds: 60 }),
    (n: number) => ({ when: 'row', filter: { column: 'c6', op: 'gt', value: 1e12 + n } }),
  ];
  const rules = Array.from({ length: IDLE_ALERTS }, (_, n) => kinds[n % kinds.length](n));
  const removeAlerts = await addAlerts(stage, await stage.small(), rules);

  // Earlier writes leave some clean-up, such as the hold on an import's rows. Until then nothing is idle.
  async function holdsLeft() {
    await maintain(stage.server);
    return stage.server.sql('select stream_id from private.holds');
  }
  await expect.poll(holdsLeft, { timeout: PATIENCE_MS, intervals: [2000] }).toEqual([]);

  const before = await rowVersions(stage);
  await sleep(IDLE_MS);
  const written = [...(await rowVersions(stage))].filter(([name, now]) => now !== before.get(name));
  samples.none(
    `Tables written while ${counted(IDLE_ALERTS)} alerts watch unchanging rows`,
    written.map(([name]) => name),
  );
  await removeAlerts();
}
