// One round of the lookup's work: node --expose-gc lookup-round.js tallywall|duckdb|memory ROWS
import { DatasetEngine } from '../../../src/engine/dataset-engine.ts';
import { linked } from '../../engine/linked.ts';
import { seededRandom } from '../../support/random.ts';
import { openDuckDb } from '../support/duckdb.ts';
import { median, timed } from '../support/measure.ts';
import { orderBatches } from '../support/orders.ts';
import type { Sums } from './engines.ts';

const PRODUCTS = 10_000;
const CHANGES = 31;
const GROUPS = ['Category', 'Region', 'Channel', 'Day'];
const CLOCK = { now: Date.now(), timeZone: 'UTC', weekStart: 1 };

export interface Round {
  join: number;
  firstChange: number;
  change: number;
  /** The sums after the join, and after all the changes. */
  answers: Sums;
}

const [name, rows] = process.argv.slice(2);
const random = seededRandom(15);
const price = () => (100 + random.below(49_900)) / 100;
const products = Array.from({ length: PRODUCTS }, (_, index) => ({
  Code: `SKU-${String(index).padStart(5, '0')}`,
  Price: price(),
  Category: `Category ${random.below(40)}`,
}));
const changes = Array.from({ length: CHANGES }, () => [random.below(PRODUCTS), price()]);

function* orders() {
  const choice = seededRandom(16);
  for (const batch of orderBatches(Number(rows))) {
    yield batch.map(([, Day, Region, , Channel, , Units]) => {
      const { Code: SKU, Price, Category } = products[choice.below(PRODUCTS)];
      return { SKU, Day, Region, Channel, Units, Price, Category };
    });
  }
}

const columnsOf = (types) => Object.entries(types).map(([id, type]) => ({ id, name: id, type }));
const STORED = columnsOf({
  SKU: 'text',
  Day: 'date',
  Region: 'text',
  Channel: 'text',
  Units: 'number',
});
const BROUGHT = columnsOf({ Price: 'number', Category: 'text' });
const LOOKUPS = BROUGHT.map((column) => ({
  ...column,
  lookup: { dataset: 'products', column: column.id, on: [['SKU', 'Code']] },
}));

function loadEngines(columns) {
  const engines = {
    products: new DatasetEngine([...columnsOf({ Code: 'text' }), ...BROUGHT]),
    orders: new DatasetEngine(columns, Number(rows)),
  };
  engines.products.apply({ put: products.map((cells, index) => [index + 1, cells]) });
  let id = 0;
  for (const batch of orders()) engines.orders.apply({ put: batch.map((cells) => [++id, cells]) });
  return engines;
}

async function tallywall(): Promise<Round> {
  const engines = loadEngines(STORED);
  const shown = new Map();
  const answers: Sums = {};
  let settle;
  function read() {
    settle(CLOCK);
    for (const [group, result] of engines.orders.results(CLOCK)) shown.set(group, result);
  }
  function keepAnswers(step: string) {
    for (const [group, { marks }] of shown) {
      for (const { key, values } of marks) answers[`${step} ${group} ${key}`] = values[0];
    }
  }

  const join = await timed(() => {
    const revenue = {
      id: 'Revenue',
      name: 'Revenue',
      type: 'number',
      formula: '[Units] * [Price]',
    };
    engines.orders.setColumns([...STORED, ...LOOKUPS, revenue]);
    settle = linked(engines);
    for (const column of GROUPS) {
      const groupBy = [{ column, unit: column === 'Day' ? 'day' : undefined }];
      const measures = [{ op: 'sum', column: 'Revenue' }];
      engines.orders.watch(column, { kind: 'summary', measures, groupBy });
    }
    read();
  });
  keepAnswers('joined');

  const times: number[] = [];
  for (const [index, Price] of changes) {
    const put = [[index + 1, { ...products[index], Price }]];
    times.push(await timed(() => (engines.products.apply({ put }), read())));
  }
  keepAnswers('changed');
  return { join, firstChange: times[0], change: median(times), answers };
}

async function duckdb(): Promise<Partial<Round>> {
  const { db, connection } = await openDuckDb();
  const csvOf = (list) => list.map((row) => Object.values(row).join()).join('\n');
  db.registerFileText('products.csv', csvOf(products));
  db.registerFileText('orders.csv', Array.from(orders(), (batch) => csvOf(batch)).join('\n'));
  connection.query(`
    create table products as from read_csv('products.csv', header = false, names = [Code, Price, Category]);
    create table orders as select SKU, Day, Region, Channel, Units
      from read_csv('orders.csv', header = false, names = [SKU, Day, Region, Channel, Units])`);

  const joined = 'select *, Units * Price Revenue from orders left join products on SKU = Code';
  const named = GROUPS.map((group) => `'${group} ' || ${group}`);
  const select = (sql) => connection.query(sql).toArray();
  const inOnePass = () =>
    select(
      `select coalesce(${named.join()}) "key", sum(Revenue) total from (${joined}) group by grouping sets (${GROUPS.join()})`,
    );
  function byWayOfATable() {
    connection.query(
      `create or replace temp table joined as select ${GROUPS.join()}, Revenue from (${joined})`,
    );
    return GROUPS.flatMap((group, at) =>
      select(`select ${named[at]} "key", sum(Revenue) total from joined group by ${group}`),
    );
  }

  const answers: Sums = {};
  const keepAnswers = (step: string) => {
    for (const { key, total } of inOnePass()) answers[`${step} ${key}`] = total;
  };
  const join = Math.min(await timed(inOnePass), await timed(byWayOfATable));
  keepAnswers('joined');
  for (const [at, Price] of changes) {
    connection.query(`update products set Price = ${Price} where Code = '${products[at].Code}'`);
  }
  keepAnswers('changed');
  return { join, answers };
}

/** What two more columns add to the orders' engine, once a query has read them. */
function memory() {
  const held = [];
  function bytesWith(columns) {
    const used = () => {
      for (let pass = 0; pass < 4; pass++) globalThis.gc!();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return heapUsed + arrayBuffers;
    };
    const before = used();
    const load = () => {
      const engines = loadEngines([...STORED, ...columns]);
      linked(engines)(CLOCK);
      engines.orders.query(
        {
          kind: 'summary',
          groupBy: [],
          measures: columns.map(({ id }) => ({ op: 'distinct', column: id })),
        },
        CLOCK,
      );
      held.push(engines.orders);
    };
    load();
    return used() - before;
  }
  // The first load also pays for code, and for arrays that all engines share.
  bytesWith(LOOKUPS);
  const without = bytesWith([]);
  return { stored: bytesWith(BROUGHT) - without, lookedUp: bytesWith(LOOKUPS) - without };
}

const outcome = await { tallywall, duckdb, memory }[name]();
if (process.send) process.send(outcome);
else console.log({ ...outcome, answers: undefined });
