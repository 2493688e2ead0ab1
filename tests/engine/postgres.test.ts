import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { RollupView } from '../../src/engine/rollup/rollup-view.ts';
import { explorations } from './explorations.ts';
import { Oracle } from './oracle.ts';
import { ALL_COLUMNS, scenarios } from './scenarios.ts';

/** For a longer search: `ENGINE_RUNS=2000 ENGINE_SEED=7 npx vitest run tests/engine/postgres`. */
const numRuns = Number(process.env.ENGINE_RUNS ?? 90);
const seed = Number(process.env.ENGINE_SEED ?? 1);

const oracle = new Oracle();
beforeAll(() => oracle.create());
afterAll(() => oracle.db.close());

/** A result is not sent again only because `now` moved within its minute. */
function withoutNow(result) {
  return { ...result, period: result.period && { ...result.period, now: undefined } };
}

async function play({ clock: start, rows, queries: first, steps }) {
  const engine = new DatasetEngine(ALL_COLUMNS);
  const shown = new Map();
  let clock = start;
  await oracle.clear();
  let queries = [];

  for (const { change, wait, asked, rests } of [
    { change: { put: rows }, wait: 0, asked: first },
    ...steps,
  ]) {
    if (rests) while (engine.prepare(clock));
    asked?.forEach((query, index) => engine.watch(String(index), query));
    queries = asked ?? queries;
    clock = { ...clock, now: clock.now + wait };
    engine.apply(change);
    await oracle.apply(change);
    await oracle.setClock(clock);
    for (const [key, result] of engine.results(clock)) shown.set(key, result);

    for (const [index, query] of queries.entries()) {
      const expected = withoutNow(await oracle.answer(query));
      expect(withoutNow(shown.get(String(index))), JSON.stringify({ query, clock })).toEqual(
        expected,
      );
    }
  }
}

test('after every change, every watched query equals PostgreSQL', { timeout: numRuns * 2000 }, () =>
  fc.assert(fc.asyncProperty(scenarios, play), { seed, numRuns, endOnFailure: true }),
);

test(
  'so does a board whose filter changes, as read from its rollups',
  { timeout: numRuns * 2000 },
  async () => {
    const read = vi.spyOn(RollupView.prototype, 'result');
    const runs = Math.ceil(numRuns / 3);
    await fc.assert(fc.asyncProperty(explorations, play), {
      seed,
      numRuns: runs,
      endOnFailure: true,
    });
    expect(read.mock.calls.length).toBeGreaterThan(runs * 3);
  },
);
