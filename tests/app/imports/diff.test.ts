import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { diffRows } from '../../../src/app/imports/worker/diff.ts';
import { SnapshotRows } from '../../../src/app/imports/worker/snapshot-rows.ts';
import { DatasetEngine } from '../../../src/engine/dataset-engine.ts';
import type { Row } from '../../../src/model/row.ts';
import { startServer, type TestServer } from '../../support/server.ts';
import { cellsOf, foundTeam, importRows, storedRows, type Team } from '../../support/team.ts';

let server: TestServer;
let team: Team;

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
});
afterAll(() => server.stop());

function snapshotOf(types, rows) {
  const engine = new DatasetEngine(types.map((type, at) => ({ id: `c${at + 1}`, name: '', type })));
  engine.apply({ put: rows });
  return new SnapshotRows(engine.snapshot());
}

test('the preview counts what the database then does', async () => {
  const cell = fc.constantFrom(1, 2, null, undefined);
  const file = fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 8 }), cell, cell), {
    selector: ([key]) => key,
  });
  const steps = fc.tuple(fc.constantFrom('merge', 'mirror', 'replace'), file);
  const columns = { Id: 'number', A: 'number', B: 'number' };
  const dataset = await team.createDataset('Counts', columns, { key: ['Id'] });

  for (const [mode, rows] of fc.sample(steps, { seed: 7, numRuns: 30 })) {
    const stored = snapshotOf(Object.values(columns), await storedRows(server, dataset));
    const patches = JSON.parse(JSON.stringify(rows.map(cellsOf)));
    const diff = diffRows(patches, stored, new Map(), {
      mode,
      key: ['c1'],
      columns: ['c1', 'c2', 'c3'],
    });
    expect({
      added: diff.added.count,
      changed: diff.changed.count,
      removed: diff.removed.count,
      rows: diff.rowsAfter,
    }).toEqual(await importRows(team.owner, dataset, mode, rows));
  }
});

test('a hand edit counts only while it stands and would be lost', () => {
  const rows: Row[] = [1, 2, 3, 4].map((id) => [id, { c1: id, c2: 'typed' }]);
  const edits = new Map([
    [1, { c2: 'typed' }],
    [2, { c2: 'since overwritten' }],
    [3, { c2: 'typed' }],
    [4, { c2: 'typed' }],
  ]);
  const file = [
    { c1: 1, c2: 'new' },
    { c1: 2, c2: 'new' },
    { c1: 3, c2: 'typed' },
  ];
  const lost = (mode) =>
    diffRows(file, snapshotOf(['number', 'text'], rows), edits, {
      mode,
      key: ['c1'],
      columns: ['c1', 'c2'],
    }).handEdits.examples.map(({ row }) => row.c1);

  expect(lost('merge')).toEqual([1]);
  expect(lost('mirror')).toEqual([1, 4]);
});

test('a key that the dataset repeats is found before it is set', () => {
  const stored = snapshotOf(
    ['text'],
    ['a', 'b', 'a'].map((c1, index) => [index + 1, { c1 }]),
  );
  const diff = diffRows([], stored, new Map(), { mode: 'merge', key: ['c1'], columns: ['c1'] });
  expect(diff.repeatedKeys).toEqual({ count: 1, examples: [{ c1: 'a' }] });
});
