import { expect, test } from 'vitest';
import { inBatches } from '../../src/formats/batches.ts';

function batched(rows) {
  const batches = [...inBatches(rows.length, (start, end) => rows.slice(start, end))];
  return batches.map((batch) => batch.rows.split('\n').map((line) => JSON.parse(line)));
}

test('batches are bounded in rows and in size, and lose nothing', () => {
  const narrow = Array.from({ length: 20_001 }, (_, c1) => ({ c1 }));
  expect(batched(narrow).map(({ length }) => length)).toEqual([10_000, 10_000, 1]);
  expect(batched(narrow).flat()).toEqual(narrow);

  const wide = Array.from({ length: 45 }, () => ({ c1: 'x'.repeat(100_000) }));
  expect(batched(wide).map(({ length }) => length)).toEqual([16, 16, 13]);
  expect(batched([])).toEqual([]);
});
