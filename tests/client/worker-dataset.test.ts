import { expect, test, vi } from 'vitest';
import { WorkerDataset } from '../../src/client/datasets/worker-dataset.ts';
import { Rollup } from '../../src/engine/rollup/rollup.ts';
import { CLOCK, COLUMNS, summary } from '../engine/orders.ts';

test('after one value of a column, a resting worker gets ready for the others', () => {
  vi.useFakeTimers();
  const worker = new WorkerDataset();
  const put = Array.from({ length: 30_000 }, (_, at) => [at + 1, { region: `R${at % 7}` }]);
  worker.beginSeed({ columns: COLUMNS, row_count: put.length });
  worker.applyChanges([{ put }], []);
  function countIn(value?: string) {
    worker.watch(1, { main: summary({ filter: value && { column: 'region', op: 'is', value } }) });
    return worker.report(CLOCK).shown.answers.get(1).results.main.rowCount;
  }

  expect([countIn(), countIn('R0')]).toEqual([30_000, 4286]);
  vi.runAllTimers();
  const build = vi.spyOn(Rollup, 'build');
  expect([countIn('R6'), countIn('R1'), countIn()]).toEqual([4285, 4286, 30_000]);
  expect(build).not.toHaveBeenCalled();
});
