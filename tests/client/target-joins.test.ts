import { PGlite } from '@electric-sql/pglite';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { questionOf } from '../../src/client/boards/question.ts';
import { againstTarget } from '../../src/client/targets/judge.ts';
import { aimOf, planTarget } from '../../src/client/targets/plan.ts';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { readWidget } from '../../src/widgets/read-widget.ts';

const numRuns = Number(process.env.ENGINE_RUNS ?? 30);
const seed = Number(process.env.ENGINE_SEED ?? 1);

const CLOCK = {
  now: Date.parse('2026-03-16T12:00Z'),
  timeZone: 'America/New_York',
  weekStart: 1,
  holidays: ['2026-02-16'],
};
const TYPES = { rep: 'text', region: 'text', day: 'date', amount: 'number' };
const columns = Object.entries(TYPES).map(([id, type]) => ({ id, name: id, type }));
const on = [
  ['rep', 'rep'],
  ['region', 'region'],
];
const target = { dataset: 'quotas', column: 'amount', dateColumn: 'day', per: 'month', on };
const metrics = [{ id: 'm', name: 'Sold', measure: { op: 'sum', column: 'amount' }, target }];

/** A rep has no target if any month of the range lacks their quota, or has one of them twice. */
const OUTER_JOIN = `
  with worked as (
    select day::date, date_trunc('month', day)::date as month
    from generate_series(date '2026-01-01', '2026-04-30', '1 day') day
    where extract(isodow from day) < 6 and day <> '2026-02-16'
  ), shares as (
    select month, count(*) filter (where day between $1 and $2)::numeric / count(*) share from worked
    where month between date_trunc('month', $1::date) and $2 group by 1
  ), chosen as (
    select lower(btrim(rep)) rep, lower(region) region, day, amount from quotas
    where amount is not null and lower(region) = lower(coalesce($3, region))
  ), aims as (
    select rep, case when count(distinct month) = (select count(*) from shares) and count(*) = count(distinct (month, region))
      then sum(amount * share) end target
    from chosen join shares on month = day group by 1
  ), sold as (
    select lower(rep) rep, sum(amount) total from deals
    where day between $1 and $2 and region = coalesce($3, region) group by 1
  )
  select rep, coalesce(total, 0)::float8, round(target, 6)::float8 from sold full join aims using (rep) order by 1`;

const db = new PGlite();
beforeAll(() =>
  db.exec(
    `create table deals (id int, rep text, region text, day date, amount numeric); create table quotas (like deals)`,
  ),
);
afterAll(() => db.close());

const pick = fc.constantFrom;
const day = fc
  .integer({ min: 1, max: 120 })
  .map((it) => new Date(Date.UTC(2026, 0, it)).toISOString().slice(0, 10));
const CELLS = {
  deals: {
    rep: pick('Ana', 'Bo', 'Di'),
    region: pick('North', 'South'),
    day,
    amount: pick(0.1, 250, -40, null),
  },
  quotas: {
    rep: pick('Ana', 'ana ', 'BO', 'Cy'),
    region: pick('North', 'south'),
    day: pick('2026-01-01', '2026-02-01', '2026-03-01', '2026-04-01'),
    amount: pick(0, 700, 1999.99, null),
  },
};
const id = fc.integer({ min: 1, max: 30 });
const change = (name) =>
  fc.record({
    name: pick(name),
    put: fc.array(fc.tuple(id, fc.record(CELLS[name])), { maxLength: 8 }),
    remove: fc.array(id, { maxLength: 2 }),
  });
const scenarios = fc.record({
  days: fc.tuple(day, fc.integer({ min: 0, max: 40 })),
  region: pick(null, 'North', 'South'),
  changes: fc.array(fc.oneof(change('deals'), change('quotas')), { minLength: 10, maxLength: 20 }),
});

async function play({ days: [from, length], region, changes }) {
  const last = Math.min(Date.parse(from) + length * 86_400_000, Date.parse('2026-04-30'));
  const range = { kind: 'between', from, to: new Date(last).toISOString().slice(0, 10) };
  const filter = { all: region ? [{ column: 'region', op: 'is', value: region }] : [] };
  const config = { measures: [{ op: 'metric', id: 'm' }], groupBy: 'rep', order: 'label' };
  const { widget } = readWidget({ kind: 'table', config }, columns, metrics);
  const question = questionOf(widget, 'deals', columns, { filter, range, isPartial: false });
  const plan = planTarget(question, aimOf(question, metrics), {
    id: 'quotas',
    name: 'Quotas',
    columns,
  });

  const engines = { deals: new DatasetEngine(columns), quotas: new DatasetEngine(columns) };
  for (const [name, query] of Object.entries(plan.queries)) engines.deals.watch(name, query);
  engines.quotas.watch('quotas', plan.quotas);
  await db.exec('truncate deals, quotas');
  const shown = {};

  for (const { name, put, remove } of changes) {
    const rows = [...new Map(put)].map(([row, cells]) => ({ id: row, ...cells }));
    await db.query(`delete from ${name} where id = any($1)`, [
      [...remove, ...rows.map((it) => it.id)],
    ]);
    await db.query(`insert into ${name} select * from jsonb_populate_recordset(null::deals, $1)`, [
      rows,
    ]);
    engines[name].apply({ put, remove });
    for (const engine of Object.values(engines))
      Object.assign(shown, Object.fromEntries(engine.results(CLOCK)));

    const { marks } = againstTarget(plan, shown, shown.quotas, CLOCK).results.main;
    const joined = marks.map(({ key, values, standing }) => [
      key.trim().toLowerCase(),
      values[0] ?? 0,
      standing ? Number(standing.target.toFixed(6)) : null,
    ]);
    expect(joined).toEqual(
      (await db.query(OUTER_JOIN, [range.from, range.to, region], { rowMode: 'array' })).rows,
    );
  }
}

test(
  'after a change to deals or quotas, targets equal PostgreSQL’s outer join',
  { timeout: numRuns * 2000 },
  () => fc.assert(fc.asyncProperty(scenarios, play), { seed, numRuns, endOnFailure: true }),
);
