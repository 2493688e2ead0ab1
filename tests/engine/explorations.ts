// Boards over many rows with few different cells, whose filter changes as it does when marks are clicked.
import fc from 'fast-check';
import { CYCLES } from '../../src/model/cycle.ts';
import { DAY, HOUR, MINUTE } from '../../src/model/zone.ts';
import { between, list, MOMENTS, often, pick, rangeOf, sometimes } from './scenarios.ts';

const KINDS_OF_ROW = 60;
const ROWS = 1500;

function explorationAt([timeZone, time]) {
  const moment = Date.parse(time);
  const datetime = between(-4, 2).map((days) => new Date(moment + days * DAY).toISOString());
  const repeating = {
    region: pick('North', 'north', 'South', 'Östra'),
    units: between(-1, 2),
    paid: fc.boolean(),
    day: datetime.map((it) => it.slice(0, 10)),
    size: pick('large', 'X', 'O'),
    age: between(-2, 4),
  };
  const { region, units, paid, day } = repeating;
  const stored = { region, units, paid, day, key: pick('x1', 'x2', 'ord-3'), at: datetime };
  const cells = fc.record({
    ...Object.fromEntries(Object.entries(stored).map(([name, cell]) => [name, often(cell)])),
    amount: often(between(-800, 1600).map((cents) => cents / 100)),
  });

  const column = pick(...Object.keys(repeating));
  const conditionOn = (id) =>
    fc.oneof(
      fc.record({ column: pick(id), op: pick('is', 'is', 'is-not', 'gt'), value: repeating[id] }),
      fc.record({ column: pick(id), op: pick('in'), values: list(often(repeating[id]), 1, 3) }),
    );
  const condition = column.chain(conditionOn);
  const summed = pick('amount', 'units', 'total');
  const calculation = fc.oneof(
    pick({ op: 'count' }),
    { arbitrary: fc.record({ op: pick('sum', 'mean'), column: summed }), weight: 4 },
    fc.record({ op: pick('ratio'), column: summed, per: summed }),
    fc.record({ op: pick('share'), where: condition }),
    fc.record({ op: pick('distinct', 'distinct', 'median'), column: pick('units') }),
  );
  const measure = fc.oneof(
    { arbitrary: calculation, weight: 4 },
    fc.tuple(calculation, condition).map(([it, filter]) => ({ ...it, filter })),
  );
  const grouping = fc.oneof(
    fc.record({ column, top: sometimes(between(1, 3)), other: fc.boolean() }),
    fc.record({ column: pick('day'), unit: pick('auto', 'day', 'week') }),
    fc.oneof(
      fc.record({ column: pick('day'), cycle: pick(...CYCLES) }),
      fc.record({ column: pick('units'), bin: pick('auto', 2) }),
    ),
  );
  const own = fc.option(fc.oneof(condition, pick({ column: 'amount', op: 'gt', value: -3.5 })), {
    freq: 2,
    nil: undefined,
  });
  const summary = fc.record({
    kind: pick('summary'),
    measures: list(measure, 1, 2),
    groupBy: list(grouping, 0, 2),
    inner: fc.oneof({ arbitrary: pick(undefined), weight: 5 }, grouping),
    filter: own,
    period: sometimes(fc.record({ column: pick('day'), range: rangeOf({ date: day, datetime }) })),
    compare: fc.boolean(),
    soFar: fc.boolean(),
    order: sometimes(fc.record({ by: pick('key', 'measure'), descending: fc.boolean() })),
  });
  const page = fc.record({
    kind: pick('rows'),
    filter: own,
    sort: list(fc.record({ column: fc.oneof(column, summed), descending: fc.boolean() }), 0, 2),
    offset: between(0, 5),
    limit: between(1, 20),
  });

  const id = between(1, ROWS + 20);
  const stepOn = (explored) =>
    fc.record({
      // Mostly another value of one column, and now and then a second column, or no filter.
      clicked: fc.oneof(
        { arbitrary: list(conditionOn(explored), 1, 1), weight: 6 },
        { arbitrary: pick(undefined), weight: 3 },
        list(condition, 0, 2),
      ),
      rests: pick(true, true, false),
      change: fc.record({
        put: list(fc.tuple(id, cells), 0, 20),
        remove: fc.oneof(list(id, 0, 0), list(id, 0, 60), pick(firstIds(ROWS / 3))),
      }),
      wait: pick(0, 0, 0, 50 * MINUTE, 13 * HOUR, -2 * MINUTE),
    });

  return fc
    .record({
      kinds: list(cells, KINDS_OF_ROW, KINDS_OF_ROW),
      queries: fc.tuple(summary, summary, summary, page),
      steps: column.chain((explored) => list(stepOn(explored), 4, 7)),
    })
    .map(({ kinds, queries, steps }) => ({
      clock: { now: moment, timeZone, weekStart: 1 },
      rows: firstIds(ROWS).map((it) => [it, kinds[it % KINDS_OF_ROW]]),
      queries,
      steps: steps.map(({ clicked, ...step }) => ({
        ...step,
        asked: clicked && queries.map((query) => narrowed(query, clicked)),
      })),
    }));
}

const firstIds = (length) => Array.from({ length }, (_, index) => index + 1);

function narrowed(query, conditions) {
  return { ...query, filter: { all: [...(query.filter ? [query.filter] : []), ...conditions] } };
}

export const explorations = fc.oneof(...MOMENTS.map(explorationAt));
