// PGlite cannot end a statement, and a clock would make a test flaky. So these count instead: however
// wide the rows are, no call may write or remove much more than a step's worth of them.
import { afterAll, expect, test } from 'vitest';
import { importSteps, restoreSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { startServer } from '../support/server.ts';
import { stockroom } from '../support/stock.ts';
import { call, maintainOnce } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const { team, transport, edit, described, importOf, versionsOf } = await stockroom(server);

const STEP_BYTES = 4_000_000;
const LONG = 'x'.repeat(100_000);
/** Four steps' worth. A call may end one kind of step and begin the next, and so do two. */
const ROWS = 160;
const MOST_ROWS = (2 * STEP_BYTES) / LONG.length;
const ids = Array.from({ length: ROWS }, (_, index) => index + 1);

const dataset = await team.createDataset('Wide', { Id: 'number', Count: 'number', Text: 'text' });
const versions = async () =>
  (
    await server.sql(
      `select concat_ws(' ', record_id, born, died, dated, xmin) as state from private.record_versions`,
    )
  ).map(({ state }) => String(state));

/** Makes a call, and checks how many records it wrote or removed a version of. */
async function weighed<Answer>(step: () => Promise<Answer>) {
  const before = await versions();
  const answer = await step();
  const after = await versions();
  const differing = [...before, ...after].filter(
    (it) => before.includes(it) !== after.includes(it),
  );
  expect(new Set(differing.map((it) => parseInt(it))).size).toBeLessThanOrEqual(MOST_ROWS);
  return answer;
}

const weighing = { ...transport, call: (name, args) => weighed(() => transport.call(name, args)) };
const stepsFor = (plan) => importSteps(weighing, { dataset, source: 'x', ...plan });
const run = (plan, ...batches: object[][]) =>
  runImport(stepsFor(plan), {
    batches: () => batches.map((rows) => ({ rows: JSON.stringify(rows), progress: 0 })),
  });
async function cleanUp() {
  while ((await weighed(() => maintainOnce(server))).more);
}
const total = async () =>
  (
    await server.sql(`select sum((cells ->> 'c2')::integer)::integer as total from public.records`)
  )[0].total;

test('a merge of short lines, with a key to give first', async () => {
  for (let start = 0; start < ROWS; start += 40) {
    await edit(dataset, { rows: ids.slice(start, start + 40).map((c1) => ({ c1, c3: LONG })) });
  }
  const rows = ids.map((c1) => ({ c1, c2: 1 }));
  expect(await run({ mode: 'merge', key_columns: ['Id'] }, rows)).toMatchObject({ changed: ROWS });
  expect(await total()).toBe(ROWS);
});

test('a change of type, by id and by sweeping, and its restore', async () => {
  const converted = ids.slice(60).map((id) => ({ id, c2: '2' }));
  await run({ mode: 'rewrite', columns: [{ id: 'c2', type: 'text' }] }, converted);
  expect(await total()).toBe(60 + 2 * converted.length);

  await runImport(restoreSteps(weighing, dataset, (await importOf(dataset, 2)).id), {});
  expect(await total()).toBe(ROWS);
});

test('an import that every row is edited during, and one that is cancelled', async () => {
  const rows = JSON.stringify(ids.map((c1) => ({ c1, c2: 5 })));
  const steps = stepsFor({ mode: 'merge' });
  await steps.begin();
  await steps.writeBatch(0, rows);
  for (let step = 0; step < 3; step++) await steps.finish(1);
  await edit(dataset, { rows: ids.map((id) => ({ id, c2: 3 })) });
  while ((await steps.finish(1)).status !== 'committed');
  expect(await total()).toBe(3 * ROWS);

  const before = await versionsOf(dataset);
  const cancelled = stepsFor({ mode: 'merge' });
  await cancelled.begin();
  await cancelled.writeBatch(0, rows);
  for (let step = 0; step < 3; step++) await cancelled.finish(1);
  await cancelled.cancel();
  await cleanUp();
  expect(await versionsOf(dataset)).toBe(before);
});

test('retention, a replace, and clearing away old versions and a deleted dataset', async () => {
  await weighing.call('set_retention', { dataset, keep_rows: ROWS - 60 });
  await cleanUp();
  expect((await described(dataset)).row_count).toBe(ROWS - 60);

  for (let c1 = 1; c1 <= 3; c1++) await run({ mode: 'replace' }, [{ c1 }]);
  await cleanUp();
  await call(team.owner, 'delete_dataset', { dataset });
  await cleanUp();
  expect(await versionsOf(dataset)).toBe(0);
});
