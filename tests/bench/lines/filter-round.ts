// One round of filtering eight summaries: node filter-round.js tallywall|duckdb FILE ROWS
import fs from 'node:fs';
import { DatasetEngine } from '../../../src/engine/dataset-engine.ts';
import { openDuckDb } from '../support/duckdb.ts';
import { mean, timed } from '../support/measure.ts';
import { byName, COLUMNS, orderBatches, PRODUCTS, REGIONS } from '../support/orders.ts';
import type { Sums } from './engines.ts';

export interface Round {
  newFilter: number;
  preAggregate: number;
  anotherValue: number;
  /** Every group of every summary under every filter. */
  answers: Sums;
}

interface Explorer {
  /** Answers the eight summaries under a filter, or under none. */
  show(filter?: Filter): void;
  /** Gets ready for more values of a column. */
  preAggregate(column: string): void;
  showValue(filter: Filter): void;
  /** The results last shown, as `{ '3 North': 12.5 }`. */
  values(): Sums;
}

type Filter = ReturnType<typeof is>;

const [name, file, rows] = process.argv.slice(2);
const CLOCK = { now: Date.now(), timeZone: 'UTC', weekStart: 1 };

/** Each measure as the engine takes it, in SQL, and in SQL over the parts of a pre-aggregated table. */
const COUNT = { ours: { op: 'count' }, sql: 'count(*)', parts: 'count(*) n', ofParts: 'sum(n)' };
const sumOf = (column: string) => ({
  ours: { op: 'sum', column },
  sql: `sum(${column})`,
  parts: `sum(${column}) total`,
  ofParts: 'sum(total)',
});
const AVERAGE = {
  ours: { op: 'mean', column: 'Amount' },
  sql: 'avg(Amount)',
  parts: 'sum(Amount) total, count(Amount) n',
  ofParts: 'sum(total) / sum(n)',
};
const by = (column: string) => ({ ours: { column }, sql: column });
const DAY = { ours: { column: 'Day', unit: 'day' }, sql: 'Day' };
const MONTH = { ours: { column: 'Day', unit: 'month' }, sql: `date_trunc('month', Day)` };

const SUMMARIES = [
  [COUNT],
  [sumOf('Amount')],
  [AVERAGE],
  [sumOf('Amount'), by('Region')],
  [sumOf('Amount'), by('Product')],
  [COUNT, by('Channel')],
  [sumOf('Amount'), DAY],
  [sumOf('Units'), MONTH, by('Channel')],
].map(([measure, ...groups]) => ({ measure, groups }));

const is = (column: string, value) => ({
  ours: { column, op: 'is', value },
  sql: `${column} = '${value}'`,
});

/** Each is on another column than the one before. They keep from 2% to 90% of the rows. */
function newFilters(turn: number): Filter[] {
  const [from, to] = [`2024-0${1 + turn}-01`, `2024-0${4 + turn}-28`];
  const least = 400 + 100 * turn;
  return [
    is('Region', REGIONS[turn]),
    {
      ours: { column: 'Day', op: 'within', range: { kind: 'between', from, to } },
      sql: `Day between '${from}' and '${to}'`,
    },
    is('Product', PRODUCTS[turn]),
    { ours: { column: 'Amount', op: 'gt', value: least }, sql: `Amount > ${least}` },
    is('Paid', turn % 2 === 0),
  ];
}

async function tallywall(): Promise<Explorer> {
  const columns = Object.entries(COLUMNS).map(([id, type]) => ({ id, name: id, type }));
  const engine = new DatasetEngine(columns, Number(rows));
  let id = 0;
  for (const batch of orderBatches(Number(rows))) {
    engine.apply({ put: batch.map((row) => [++id, byName(row)]) });
  }

  let results;
  function show(filter?: Filter) {
    SUMMARIES.forEach(({ measure, groups }, index) => {
      const query = { measures: [measure.ours], groupBy: groups.map(({ ours }) => ours) };
      engine.watch(String(index), { kind: 'summary', ...query, filter: filter?.ours });
    });
    results = engine.results(CLOCK);
  }
  function entriesOf([index, { totals, marks, series }]) {
    if (marks.length === 0) return [[index, totals[0]]];
    return marks.flatMap(({ key, values, bySeries }) =>
      bySeries
        ? bySeries.map((cell, at) => [`${index} ${key} ${series[at].key}`, cell?.[0]])
        : [[`${index} ${key}`, values[0]]],
    );
  }
  return {
    show,
    preAggregate() {
      while (engine.prepare(CLOCK));
    },
    showValue: show,
    values: () =>
      Object.fromEntries([...results].flatMap(entriesOf).filter(([, value]) => value != null)),
  };
}

async function duckdb(): Promise<Explorer> {
  const { db, connection } = await openDuckDb();
  db.registerFileBuffer('orders.csv', fs.readFileSync(file));
  connection.query(`create table orders as from read_csv('orders.csv')`);

  let tables;
  const namesOf = (groups) => groups.map((_, at) => `g${at}`);
  const keysOf = (groups) => groups.map(({ sql }, at) => `${sql} g${at}`);
  const select = (keys: string[], value: string, from: string, filter?: Filter) =>
    connection.query(
      `select ${[...keys, `(${value})::double "value"`].join()} from ${from}
       where ${filter?.sql ?? true} group by all`,
    );
  const written = (key) => (typeof key === 'string' ? key : new Date(key).toJSON().slice(0, 10));

  return {
    show(filter) {
      tables = SUMMARIES.map((it) => select(keysOf(it.groups), it.measure.sql, 'orders', filter));
    },
    preAggregate(column) {
      SUMMARIES.forEach(({ measure, groups }, index) =>
        connection.query(
          `create or replace temp table parts${index} as
           select ${[column, ...keysOf(groups), measure.parts].join()} from orders
           group by all order by ${column}`,
        ),
      );
    },
    showValue(filter) {
      tables = SUMMARIES.map(({ measure, groups }, index) =>
        select(namesOf(groups), measure.ofParts, `parts${index}`, filter),
      );
    },
    values: () =>
      Object.fromEntries(
        tables.flatMap((table, index) =>
          table.toArray().map((row) => {
            const keys = namesOf(SUMMARIES[index].groups).map((key) => written(row[key]));
            return [[index, ...keys].join(' '), row.value];
          }),
        ),
      ),
  };
}

const explorer: Explorer = await { tallywall, duckdb }[name]();
const answers: Sums = {};

async function timeEach(filters: Filter[], show: (filter: Filter) => void) {
  const times: number[] = [];
  for (const filter of filters) {
    times.push(await timed(() => show(filter)));
    for (const [group, value] of Object.entries(explorer.values())) {
      answers[`${filter.sql}: ${group}`] = value;
    }
  }
  return times;
}

explorer.show();
const newFilter = await timeEach([0, 1, 2, 3].flatMap(newFilters), (it) => explorer.show(it));
const [preAggregate, anotherValue]: number[][] = [[], []];
for (const [column, values] of Object.entries({ Region: REGIONS, Product: PRODUCTS })) {
  const [first, ...others] = values.slice(0, 16).map((value) => is(column, value));
  explorer.show();
  explorer.show(first);
  preAggregate.push(await timed(() => explorer.preAggregate(column)));
  anotherValue.push(...(await timeEach(others, (it) => explorer.showValue(it))));
}

const times = { newFilter, preAggregate, anotherValue };
const means = Object.fromEntries(Object.entries(times).map(([step, all]) => [step, mean(all)]));
if (process.send) process.send({ ...means, answers });
else console.log(means, ...Object.values(times).map((all) => `\n${all.map(Math.round).join(' ')}`));
