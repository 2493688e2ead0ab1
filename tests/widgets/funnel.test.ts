import { expect, test } from 'vitest';
import { allOf } from '../../src/model/filter.ts';
import { funnelOf } from '../../src/widgets/funnel/stages.ts';
import { clock, datasetOf, runWidget } from '../support/widgets.ts';

function funnel(counts, config, values, scope) {
  const rows = Object.entries(counts).flatMap(([stage, count]) =>
    Array.from({ length: count }, () => [stage]),
  );
  const dataset = datasetOf([['Stage', 'text']], rows);
  dataset.columns[0].values = values?.map((value) => ({ value }));
  const data = runWidget({ kind: 'funnel', config: { groupBy: 'c1', ...config } }, dataset, scope);
  const { stages, overall, notes } = funnelOf(data, data.results.main);
  for (const { mark, value } of stages) {
    const query = { kind: 'rows', filter: allOf(mark.filter, scope?.filter), offset: 0, limit: 0 };
    expect(dataset.engine.query(query, clock).rowCount, 'rows behind a stage').toBe(value);
  }
  return {
    stages: stages.map(({ label, value, conversion }) => [label, value, conversion]),
    overall,
    notes,
  };
}

const DEALS = { Won: 3, Lead: 4, Proposal: 1, Lost: 2 };

test('a deal at its present stage has passed the earlier ones, and a lost one only began', () => {
  expect(funnel(DEALS, { passed: true })).toEqual({
    stages: [
      ['Lead', 10, undefined],
      ['Proposal', 4, 0.4],
      ['Won', 3, 0.75],
    ],
    overall: 0.3,
    notes: ['Each stage counts those beyond it', 'Lost 2, in the first stage only'],
  });
});

test('stages that widen are no conversions', () => {
  const { stages, notes } = funnel(DEALS, {});
  expect(stages).toEqual([
    ['Lead', 4, undefined],
    ['Proposal', 1, undefined],
    ['Won', 3, undefined],
  ]);
  expect(notes[0]).toContain('not conversions');
});

test('without an order nothing is added up or converted, and that is said', () => {
  const { stages, notes } = funnel({ Paid: 1, Visit: 4 }, { passed: true });
  expect(stages).toEqual([
    ['Visit', 4, undefined],
    ['Paid', 1, undefined],
  ]);
  expect(notes[0]).toContain('no order yet');
});

test('lost deals are never counted at a later stage because a filter has emptied the first', () => {
  const filter = { column: 'c1', op: 'in', values: ['Won', 'Lost'] };
  expect(funnel(DEALS, { passed: true }, undefined, { filter }).stages).toEqual([
    ['Lead', 5, undefined],
    ['Proposal', 3, 0.6],
    ['Won', 3, 1],
  ]);
  expect(funnel(DEALS, { passed: true, filter }).stages).toEqual([['Won', 3, undefined]]);
});

test.each([[undefined], [['Lead', 'Proposal', 'Won']]])(
  'an unfamiliar value is no stage, and moves none: %j',
  (order) => {
    const { stages, notes } = funnel({ ...DEALS, 'On hold': 1 }, { passed: true }, order);
    expect(stages.map(([, value]) => value)).toEqual([11, 4, 3]);
    expect(notes).toContain('On hold 1, in the first stage only');
  },
);

test('a stage that nothing has reached shows as zero, unless it is filtered out', () => {
  const order = ['Visit', 'Basket', 'Paid'];
  expect(funnel({ Basket: 1, Visit: 4 }, {}, order).stages.at(-1)).toEqual(['Paid', 0, 0]);
  const filter = { column: 'c1', op: 'is-not', value: 'Paid' };
  expect(funnel({ Basket: 1, Visit: 4 }, { filter }, order).stages).toHaveLength(2);
});
