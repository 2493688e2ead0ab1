/** Next week's file, and what a large write costs everyone else. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { feedFor } from '../../support/feed.ts';
import { call } from '../../support/team.ts';
import { counted, timed } from '../support/measure.ts';
import { csvOf, orderBatches, revisedOrdersFile, withCentsMore } from '../support/orders.ts';
import type { Samples } from '../support/report.ts';
import type { Stage } from '../support/stage.ts';

const IDLE_MS = 3000;
const BETWEEN_EDITS_MS = 50;
const ALLOWANCE_MS = 500;
/** PGlite's upkeep comes round every five seconds, and is part of what a write costs. */
const AFTERMATH_MS = 6000;
/** The most that one request may hold. */
const REQUEST_ROWS = 50_000;

export async function mirror(stage: Stage, samples: Samples) {
  const { file } = stage;
  const dataset = await stage.createDataset();
  await stage.settle();
  const firstLoad = await stage.push(file, dataset);

  for (const [share, revised, atMost] of [
    ['1%', revisedOrdersFile(file.rows, { cents: 1, every: 100 }), 0.7],
    ['all', revisedOrdersFile(file.rows, { cents: 2, every: 1 }), 2],
  ] as const) {
    await stage.settle();
    const ms = await stage.push(revised, dataset, ['--mode', 'mirror']);
    assert.deepEqual(await stage.storedTotals(dataset), { rows: file.rows, cents: revised.cents });
    samples.add(
      {
        work: `Mirror ${counted(file.rows)} rows with ${share} changed`,
        reference: 'Their first load',
        target: { atMost },
      },
      ms,
      firstLoad,
    );
  }
}

/** A colleague edits a cell of another dataset again and again, during each kind of large write. */
export async function elsewhere(stage: Stage, samples: Samples) {
  const { file, team, server, colleague } = stage;
  const notes = await team.createDataset('Notes', { Count: 'number' }, { rows: [[0]] });
  let count = 0;
  async function slowestEditDuring(work: () => Promise<unknown>) {
    let [slowest, isOver] = [0, false];
    async function keepEditing() {
      for (; !isOver; await sleep(BETWEEN_EDITS_MS)) {
        const rows = [{ id: 1, c1: ++count }];
        const ms = await timed(() => call(colleague, 'edit_records', { dataset: notes, rows }));
        slowest = Math.max(slowest, ms);
      }
    }
    await Promise.all([keepEditing(), work().finally(() => (isOver = true))]);
    return slowest;
  }

  const dataset = await stage.createDataset();
  const feed = await feedFor(server, team, dataset);
  const revised = revisedOrdersFile(file.rows, { cents: 2, every: 1 });
  const merged = Math.min(REQUEST_ROWS, file.rows);
  const body = csvOf([...orderBatches(merged)].flat().map((row) => withCentsMore(row, 3)));
  const writes = {
    [`a push of ${counted(file.rows)} rows`]: () => stage.push(file, dataset),
    [`a mirror that changes ${counted(file.rows)} rows`]: () =>
      stage.push(revised, dataset, ['--mode', 'mirror']),
    [`a feed’s merge of ${counted(merged)} rows`]: async () =>
      assert.equal((await feed.post(body, 'mode=merge')).body.changed, merged),
  };

  await stage.settle();
  const idle = await slowestEditDuring(() => sleep(IDLE_MS));
  for (const [name, write] of Object.entries(writes)) {
    samples.add(
      {
        work: `An edit elsewhere during ${name}, slowest`,
        reference: `Idle + ${ALLOWANCE_MS} ms`,
        target: { atMost: 1 },
      },
      await slowestEditDuring(() => write().then(() => sleep(AFTERMATH_MS))),
      idle + ALLOWANCE_MS,
    );
  }
  const cents = revised.cents + merged;
  assert.deepEqual(await stage.storedTotals(dataset), { rows: file.rows, cents });
  const { data } = await colleague.from('records').select('cells').eq('dataset_id', notes);
  assert.deepEqual(data, [{ cells: { c1: count } }]);
}
