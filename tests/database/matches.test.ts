// How an import finds the records that its lines repeat or change, and remembers which it has found.
import { afterAll, expect, test } from 'vitest';
import { importSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { seededRandom } from '../support/random.ts';
import { startServer } from '../support/server.ts';
import { COLUMNS, stockroom } from '../support/stock.ts';
import { cellsOf, storedRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const { team, transport, edit } = await stockroom(server);

type Item = [item: string | null, count: number, note: string | null];
const items = (length: number) => Array.from({ length }, (_, n): Item => [`k${n}`, n, 'x']);

function send(dataset: string, mode, ...batches: Item[][]) {
  const lines = (rows: Item[]) => rows.map((row) => JSON.stringify(cellsOf(row))).join('\n');
  return runImport(importSteps(transport, { dataset, mode, source: 'x.csv' }), {
    batches: () => batches.map((rows) => ({ rows: lines(rows), progress: 0 })),
  });
}

async function stocked(rows: Item[]) {
  const dataset = await team.createDataset('Stock', COLUMNS, { key: ['Item'] });
  await send(dataset, 'append', rows);
  return dataset;
}

const stored = async (dataset: string) =>
  (await storedRows(server, dataset)).map(([, { c1, c2, c3 = null }]) => [c1, c2, c3]);

const byKey = (rows) => rows.toSorted(([a], [b]) => a.localeCompare(b));

test.each(['mirror', 'replace'])(
  'week after week, a %s leaves its file and counts the difference',
  async (mode) => {
    const { chance, pick, below } = seededRandom(1);
    let rows = items(300);
    const dataset = await stocked(rows);
    for (let week = 0; week < 12; week++) {
      const [going, changing] = [pick([0, 0.02]), pick([0, 0.05, 1])];
      const kept = rows.filter(() => !chance(going));
      const revised = kept.map((row): Item =>
        chance(changing) ? [row[0], row[1] + 1, pick([null, 'null', 'é"\n', 'x'])] : row,
      );
      const added = items(below(3)).map(([key]): Item => [`${key} of ${week}`, 0, null]);
      const file = [...revised, ...added];
      if (chance(0.3)) file.reverse();
      const cut = below(file.length);

      expect(await send(dataset, mode, file.slice(0, cut), file.slice(cut))).toEqual({
        added: added.length,
        changed: revised.filter((row, index) => row !== kept[index]).length,
        removed: rows.length - kept.length,
        rows: file.length,
      });
      expect(byKey(await stored(dataset))).toEqual(byKey(file));
      rows = file;
    }
  },
);

test('a sweep skips what was matched, but no record that was not', async () => {
  // The wide rows end the first step within the second 64 ids, from where the next may skip.
  const noteOf = (count: number) => 'x'.repeat(count >= 30 && count < 72 ? 99_000 : 1);
  let rows = items(330).map(([key, count]): Item => [key, count, noteOf(count)]);
  const dataset = await stocked(rows);
  for (const missing of [330, 320, 319, 192, 191, 128, 127]) {
    rows = rows.toSpliced(missing - 1, 1);
    const keys = rows.map(([key]) => [key]) as Item[];
    expect(await send(dataset, 'mirror', keys)).toMatchObject({ removed: 1, rows: rows.length });
  }
  expect((await stored(dataset)).map(([key]) => key)).toEqual(rows.map(([key]) => key));
});

test('a repeated or blank key is refused among lines that repeat their records', async () => {
  const rows = items(100);
  const dataset = await stocked(rows);
  for (const again of [rows[62], ['k62', 0, 'changed']] as Item[]) {
    await expect(send(dataset, 'mirror', [...rows, again])).rejects.toThrow('same key');
    await expect(send(dataset, 'mirror', rows, [again])).rejects.toThrow('same key');
  }
  expect(await stored(dataset)).toEqual(rows);

  await edit(dataset, { rows: [{ id: 50, c1: null }] });
  const withBlank = rows.with(49, [null, 49, 'x']);
  await expect(send(dataset, 'mirror', withBlank)).rejects.toThrow('is blank');
});
