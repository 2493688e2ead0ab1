/** The same work for both engines: Amount summed by each of four columns, kept up to date by key. */
import { pathToFileURL } from 'node:url';
import { DatasetEngine } from '../../../src/engine/dataset-engine.ts';
import { Dictionary } from '../../../src/engine/store/dictionary.ts';
import { cellsOf } from '../../../src/formats/batches.ts';
import { readTable } from '../../../src/formats/index.ts';
import { byName, COLUMNS, type Order } from '../support/orders.ts';
import { installReference } from '../support/references.ts';

const GROUPS = ['Region', 'Product', 'Channel', 'Day'];
const PERSPECTIVE = '@perspective-dev/client';

export type Sums = Record<string, number>;

interface Engine {
  /** Both this and an update end by reading the four results. */
  load(csv: Buffer): Promise<void>;
  prepareUpdate(rows: Order[]): () => unknown;
  /** The results last read, as `{ 'Region North': 12.5 }`. */
  sums(): Sums;
}

export function installPerspective() {
  return installReference(
    'perspective',
    `${PERSPECTIVE}@5.5.1`,
    `export { default } from '${PERSPECTIVE}';`,
  );
}

async function perspective(): Promise<Engine> {
  const { default: client } = await import(pathToFileURL(installPerspective()).href);
  const views = [];
  let table, results;
  // One request at a time: its Node client crashes if memory grows while an answer is waiting.
  async function read() {
    results = [];
    for (const view of views) results.push(await view.to_columns());
  }
  const nameOf = (key) =>
    typeof key === 'number' ? new Date(key).toISOString().slice(0, 10) : key;

  return {
    async load(csv) {
      table = await client.table(csv.toString(), { index: 'Order' });
      const summed = { columns: ['Amount'], aggregates: { Amount: 'sum' } };
      for (const group of GROUPS) views.push(await table.view({ ...summed, group_by: [group] }));
      await read();
    },
    prepareUpdate(rows) {
      const objects = rows.map(byName);
      return () => table.update(objects).then(read);
    },
    sums: () =>
      Object.fromEntries(
        results.flatMap(({ __ROW_PATH__: paths, Amount }, index) =>
          paths.map(([key = 'total'], row) => [`${GROUPS[index]} ${nameOf(key)}`, Amount[row]]),
        ),
      ),
  };
}

/** In the product the database turns keys into row ids. Here that is on the engine's clock. */
async function tallywall(): Promise<Engine> {
  const BATCH_ROWS = 2000;
  const clock = { now: Date.now(), timeZone: 'UTC', weekStart: 1 };
  const ids = Object.keys(COLUMNS);
  const keys = new Dictionary();
  let engine, results;
  const put = (rows) =>
    engine.apply({ put: rows.map((cells) => [keys.intern(cells.Order) + 1, cells]) });
  const read = () => (results = new Map([...(results ?? []), ...engine.results(clock)]));

  return {
    async load(csv) {
      const table = await readTable(csv);
      engine = new DatasetEngine(
        table.columns.map(({ name, type }) => ({ id: name, name, type })),
        table.rowCount,
      );
      for (let row = 0; row < table.rowCount; row += BATCH_ROWS) {
        put(cellsOf(table, ids, false, row, row + BATCH_ROWS));
      }
      for (const column of GROUPS) {
        const groupBy = [{ column, unit: column === 'Day' ? 'day' : undefined }];
        engine.watch(column, {
          kind: 'summary',
          measures: [{ op: 'sum', column: 'Amount' }],
          groupBy,
        });
      }
      read();
    },
    prepareUpdate(rows) {
      const objects = rows.map(byName);
      return () => {
        put(objects);
        read();
      };
    },
    sums: () =>
      Object.fromEntries(
        [...results].flatMap(([column, { totals, marks }]) => [
          [`${column} total`, totals[0]],
          ...marks.map(({ key, values }) => [`${column} ${key}`, values[0]]),
        ]),
      ),
  };
}

export const ENGINES = { perspective, tallywall };
