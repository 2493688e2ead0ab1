import { PGlite } from '@electric-sql/pglite';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { RollupView } from '../../src/engine/rollup/rollup-view.ts';
import { CLOCK } from './orders.ts';
import { linked } from './linked.ts';

const numRuns = Number(process.env.ENGINE_RUNS ?? 40);
const seed = Number(process.env.ENGINE_SEED ?? 1);

const column = (id, type, more = {}) => ({ id, name: id, type, ...more });
const lookup = (dataset, brought, ...on) => ({ lookup: { dataset, column: brought, on } });
const PRODUCT_KEY = [
  ['sku', 'code'],
  ['size', 'size'],
];
const COLUMNS = {
  makers: [column('name', 'text'), column('country', 'text')],
  products: [
    column('code', 'text'),
    column('size', 'number'),
    column('price', 'number'),
    column('maker', 'text'),
    column('country', 'text', lookup('makers', 'country', ['maker', 'name'])),
  ],
  orders: [
    column('sku', 'text'),
    column('size', 'number'),
    column('units', 'number'),
    column('price', 'number', lookup('products', 'price', ...PRODUCT_KEY)),
    column('maker', 'text', lookup('products', 'maker', ...PRODUCT_KEY)),
    column('total', 'number', { formula: '[units] * [price]' }),
    // One by way of the source's own lookup, and one by a key that is looked up.
    column('country', 'text', lookup('products', 'country', ...PRODUCT_KEY)),
    column('origin', 'text', lookup('makers', 'country', ['maker', 'name'])),
    // By one text alone, whose cells are not kept for each row, and again by what that brings.
    column('list', 'number', lookup('products', 'price', ['sku', 'code'])),
    column('brand', 'text', lookup('products', 'maker', ['sku', 'code'])),
    column('home', 'text', lookup('makers', 'country', ['brand', 'name'])),
  ],
};

const SCHEMA = `
  create function key(text) returns text return nullif(lower(btrim($1)), '');
  create table makers (id int, name text, country text);
  create table products (id int, code text, size numeric, price numeric, maker text);
  create table orders (id int, sku text, size numeric, units numeric);
  create view one_maker as
    select key(name) name, min(country) country from makers group by 1 having count(*) = 1;
  create view one_product as
    select key(code) code, size, min(price) price, min(maker) maker, min(country) country
    from products left join one_maker on key(maker) = name group by 1, 2 having count(*) = 1;
  create view joined as
    select o.*, p.price, p.maker, units * price total, p.country, m.country origin from orders o
    left join one_product p on (key(sku), o.size) = (p.code, p.size)
    left join one_maker m on key(p.maker) = m.name;
  create view one_code as
    select key(code) code, min(price) list, min(maker) brand from products group by 1 having count(*) = 1;
  create view listed as
    select o.*, list, brand, country home from orders o
    left join one_code on key(sku) = code left join one_maker on key(brand) = name`;

const summary = (query) => ({ kind: 'summary', groupBy: [], ...query });
const marks = ({ marks: all }) => all.map(({ key, values }) => [key, ...values]);
const QUESTIONS = [
  [
    summary({
      measures: [
        { op: 'sum', column: 'list' },
        { op: 'min', column: 'list' },
        { op: 'distinct', column: 'brand' },
      ],
      groupBy: [{ column: 'home' }],
      filter: { column: 'brand', op: 'is-not', value: 'Cog' },
    }),
    marks,
    `select home, sum(list)::float8, min(list)::float8, count(distinct brand)::int from listed
     where brand is distinct from 'Cog' group by 1 order by 1`,
  ],
  [
    { kind: 'rows', sort: [{ column: 'total', descending: true }], offset: 0, limit: 100 },
    ({ rows }) =>
      rows.map(([id, it]) => [id, it.price ?? null, it.maker ?? null, it.origin ?? null]),
    'select id, price::float8, maker, origin from joined order by total desc nulls last, id',
  ],
  [
    summary({
      measures: [{ op: 'sum', column: 'total' }, { op: 'max', column: 'price' }, { op: 'count' }],
      groupBy: [{ column: 'country' }],
    }),
    marks,
    'select country, sum(total)::float8, max(price)::float8, count(*)::int from joined group by 1 order by 1',
  ],
  [
    summary({
      measures: [{ op: 'distinct', column: 'maker' }],
      groupBy: [{ column: 'price' }],
      filter: { column: 'origin', op: 'is-not', value: 'DE' },
    }),
    marks,
    `select price::float8, count(distinct maker)::int from joined
     where origin is distinct from 'DE' group by 1 order by 1`,
  ],
  [
    summary({
      measures: [{ op: 'count' }],
      filter: { column: 'price>country>name', op: 'is', value: 'ACME ', isLoose: true },
    }),
    ({ totals }) => [totals],
    `select count(*)::int from joined join one_maker on key(maker) = name where name = 'acme'`,
  ],
];

const db = new PGlite();
beforeAll(() => db.exec(SCHEMA));
afterAll(() => db.close());

const pick = (...cells) => fc.constantFrom(...cells, null);
const code = pick('a1', 'A1', ' a1', 'b2', 'C3', 'c3 ', 'd4', 'é5', 'É5', ' ');
const maker = pick('Acme', 'acme ', 'Bolt', 'Cog', 'Dyn');
const size = pick(1, 1, 1, 2);
const CELLS = {
  makers: [5, { name: maker, country: pick('DE', 'FR', 'US') }],
  products: [9, { code, size, price: pick(0, 0.1, 2.5, 19.99), maker }],
  orders: [60, { sku: code, size, units: pick(1, 3, -2) }],
};

function changeOf(name, most) {
  const [ids, cells] = CELLS[name];
  const id = fc.integer({ min: 1, max: ids });
  return fc.record({
    name: fc.constant(name),
    put: fc.array(fc.tuple(id, fc.record(cells)), { maxLength: most ?? ids, size: 'max' }),
    remove: fc.array(id, { maxLength: most ? 2 : 0 }),
  });
}

const NAMES = Object.keys(COLUMNS);
const scenarios = fc.tuple(
  fc.tuple(...NAMES.map((name) => changeOf(name))),
  fc.array(fc.oneof(...NAMES.map((name) => changeOf(name, 3))), { minLength: 12, maxLength: 24 }),
);

async function play([first, later]) {
  const engines = Object.fromEntries(NAMES.map((it) => [it, new DatasetEngine(COLUMNS[it])]));
  const settle = linked(engines, { orders: ['price>country>name'], products: ['country>name'] });
  QUESTIONS.forEach(([query], index) => engines.orders.watch(String(index), query));
  await db.exec('truncate makers, products, orders');
  const shown = new Map();

  for (const change of [...first, ...later]) {
    const { name, put, remove } = change;
    const rows = [...new Map(put)].map(([id, cells]) => ({ id, ...cells }));
    await db.query(`delete from ${name} where id = any($1)`, [
      [...remove, ...rows.map((it) => it.id)],
    ]);
    await db.query(
      `insert into ${name} select * from jsonb_populate_recordset(null::${name}, $1)`,
      [rows],
    );
    engines[name].apply(change);
    settle();

    for (const [key, result] of engines.orders.results(CLOCK)) shown.set(key, result);
    for (const [index, [, read, sql]] of QUESTIONS.entries()) {
      const expected = await db.query(sql, [], { rowMode: 'array' });
      expect(read(shown.get(String(index))), sql).toEqual(expected.rows);
    }
  }
}

test(
  'after a change to any of three datasets, lookups equal PostgreSQL’s joins',
  { timeout: numRuns * 2000 },
  () => fc.assert(fc.asyncProperty(scenarios, play), { seed, numRuns, endOnFailure: true }),
);

test('many rows group, sort and filter by looked-up cells as by stored ones', () => {
  const brought = [column('kind', 'text'), column('since', 'date'), column('price', 'number')];
  const products = Array.from({ length: 200 }, (_, index) => ({
    kind: index % 11 === 0 ? null : `Kind ${index % 7}`,
    since: `2026-03-${10 + (index % 19)}`,
    price: index / 4,
  }));
  const rows = (cellsOf) => Array.from({ length: 9000 }, (_, id) => [id + 1, cellsOf(id % 210)]);
  const stored = new DatasetEngine(brought);
  stored.apply({ put: rows((index) => products[index] ?? {}) });
  const engines = {
    products: new DatasetEngine([column('code', 'text'), ...brought]),
    orders: new DatasetEngine([
      column('sku', 'text'),
      ...brought.map((it) => ({ ...it, ...lookup('products', it.id, ['sku', 'code']) })),
    ]),
  };
  engines.products.apply({ put: products.map((it, at) => [at + 1, { code: `p${at}`, ...it }]) });
  engines.orders.apply({ put: rows((index) => ({ sku: `P${index}` })) });
  linked(engines)();

  const measures = [{ op: 'sum', column: 'price' }, { op: 'count' }];
  const groupings = [{ column: 'kind' }, { column: 'since', unit: 'week' }, { column: 'price' }];
  for (const filter of [undefined, { column: 'price', op: 'gt', value: 3 }]) {
    for (const grouping of groupings) {
      const query = summary({ measures, filter, groupBy: [grouping] });
      const result = engines.orders.query(query, CLOCK);
      expect(result.marks.length).toBeGreaterThan(2);
      expect(result).toEqual(stored.query(query, CLOCK));
    }
  }
});

test('a rollup by looked-up cells follows its source, its columns and a load', () => {
  const read = vi.spyOn(RollupView.prototype, 'result');
  const brought = [column('kind', 'text'), column('price', 'number')];
  const columns = [
    column('sku', 'text'),
    column('units', 'number'),
    ...brought.map((it) => ({ ...it, ...lookup('products', it.id, ['sku', 'code']) })),
  ];
  const total = (formula) => column('total', 'number', { formula });
  const products = new DatasetEngine([column('code', 'text'), ...brought]);
  const orders = new DatasetEngine([...columns, total('[units] * [price]')]);
  const product = (id, kind, price) => [id, { code: `p${id}`, kind, price }];
  const ordersFrom = (first) =>
    Array.from({ length: 900 }, (_, at) => [first + at, { sku: `P${at % 7}`, units: at % 4 }]);
  products.apply({ put: [1, 2, 3, 4, 5].map((id) => product(id, `Kind ${id % 3}`, id / 10)) });
  orders.apply({ put: ordersFrom(1) });
  const settle = linked({ products, orders });

  const inputs = [
    { id: 'a', op: 'sum', column: 'total' },
    { id: 'b', op: 'count' },
  ];
  const measures = [...inputs, { op: 'formula', formula: '[a] / [b]', inputs }];
  const changes = [
    () => {},
    () => {},
    () => products.apply({ put: [product(1, 'Kind 1', 7.25)] }),
    () => products.apply({ put: [product(2, 'Kind 0', 3), product(6, 'Kind 9', 1)], remove: [3] }),
    () => orders.setColumns([...columns, total('[units] + [price]')]),
    () => orders.putMany(ordersFrom(1001)),
    () => products.setColumns([...products.columns, column('note', 'text')]),
  ];
  for (const [turn, change] of changes.entries()) {
    const filter = { column: 'kind', op: 'is', value: `Kind ${turn % 2}` };
    const query = summary({ measures, groupBy: [{ column: 'units' }], filter });
    change();
    settle();
    orders.watch('board', query);
    const shown = orders.results(CLOCK).get('board');
    expect(shown.marks).toHaveLength(4);
    // With another signature, so that it reads the rows.
    expect(shown).toEqual(orders.query({ ...query, soFar: false }, CLOCK));
    while (orders.prepare(CLOCK));
  }
  expect(read).toHaveBeenCalledTimes(changes.length - 1);
});

test('a change in a source reaches every spelling of its key, as keys come and go', () => {
  const products = new DatasetEngine([column('code', 'text'), column('price', 'number')]);
  const orders = new DatasetEngine([
    column('sku', 'text'),
    column('price', 'number', lookup('products', 'price', ['sku', 'code'])),
  ]);
  const order = (id, sku) => orders.apply({ put: [[id, { sku }]] });
  const product = (id, code, price) => products.apply({ put: [[id, { code, price }]] });
  const settle = linked({ products, orders });
  const total = () => {
    settle();
    const query = { kind: 'summary', measures: [{ op: 'sum', column: 'price' }], groupBy: [] };
    return orders.query(query, CLOCK).totals[0];
  };
  ['a', ' A', 'b', 'B '].forEach((sku, at) => order(at + 1, sku));
  product(1, 'a', 1);
  expect(total()).toBe(2);

  order(5, 'A');
  product(1, 'a', 2);
  expect(total()).toBe(6);
  product(1, 'b', 10);
  expect(total()).toBe(20);
  order(1, 'B');
  product(1, 'b', 100);
  expect(total()).toBe(300);
});
