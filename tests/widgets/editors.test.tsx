// @vitest-environment happy-dom
import { act, cleanup, render, screen, within } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { Suspense, useState } from 'react';
import { afterEach, describe, expect, test } from 'vitest';
import { WidgetEditor } from '../../src/widgets/editors.ts';
import { readWidget } from '../../src/widgets/read-widget.ts';
import { SPECS, WIDGET_KINDS } from '../../src/widgets/specs.ts';
import { newWidget } from '../../src/widgets/starter/new-widget.ts';
import { calendar, datasetOf } from '../support/widgets.ts';

const [DAY, REGION, REVENUE, UNITS, SHIPPED, PAID] = ['c1', 'c2', 'c3', 'c4', 'c5', 'c6'];
const { columns } = datasetOf(
  [
    ['Day', 'date'],
    ['Region', 'text'],
    ['Revenue', 'number', { style: 'currency' }],
    ['Units', 'number'],
    ['Shipped', 'datetime'],
    ['Paid', 'boolean'],
  ],
  [],
);
const WON = { op: 'metric', id: 'won' };
const metrics = [
  {
    id: 'won',
    name: 'Won',
    measure: { op: 'sum', column: REVENUE },
    range: { kind: 'this', unit: 'quarter' },
    target: { value: 100, per: 'month' },
  },
];
const loadValues = async () => ['East', 'West'];

afterEach(cleanup);

/** Opens an editor that, as on a board, is shown its own patches. It gives the list of them. */
async function openEditor(kind, settings = {}) {
  const patches = [];
  // A funnel starts with a count, and the others with this.
  const start = { measure: sum(REVENUE), ...newWidget(kind, columns, []).config };
  function Host() {
    const [config, setConfig] = useState({ ...start, ...settings });
    const stored = { kind, config, title: '', dataset_id: 'd', file_id: 'f' };
    const { widget, problem } = readWidget(stored, columns, metrics);
    expect(problem?.repair, 'settings that the schema refuses').toBeUndefined();

    function onChange(patch) {
      const sent = JSON.parse(JSON.stringify(patch));
      patches.push(sent);
      setConfig((before) => ({ ...before, ...sent }));
    }
    const props = { ...widget, metrics, columns, calendar, loadValues, onChange };
    return <WidgetEditor {...props} />;
  }
  await act(async () => {
    render(
      <Suspense>
        <Host />
      </Suspense>,
    );
    await import(`../../src/widgets/${kind}/Editor.tsx`);
  });
  await screen.findAllByRole(kind === 'text' || kind === 'image' ? 'textbox' : 'combobox');
  return patches;
}

/** Of several controls with one name, the last is meant unless a position is given. */
const control = (role, name, at = -1) => screen.getAllByRole(role, { name }).at(at);
const click = (role, name, at) => (user) => user.click(control(role, name, at));
const press = (name) => click('button', name);
const flip = (name) => click('switch', name);
const choose = (name, option) => (user) => {
  const select = control('combobox', name);
  return user.selectOptions(select, within(select).getByRole('option', { name: option }));
};

/** By label, since a date field has no role. */
const type = (label, text) => async (user) => {
  const field = screen.getByLabelText(label, { selector: 'input, textarea' });
  await user.clear(field);
  if (text) await user.type(field, text);
};

const sum = (column) => ({ op: 'sum', column });
const COUNT = { op: 'count' };
const MONTH = { kind: 'this', unit: 'month' };
const EAST = { column: REGION, op: 'is', value: 'East' };
const MANY = { column: UNITS, op: 'gte', value: 5 };
const RULE = { field: REVENUE, op: 'gte', value: 5, status: 'good' };
const EUROS = { style: 'currency', currency: '€' };
const BY_REGION = { groupBy: REGION };
const TARGETED = { ...BY_REGION, measure: WON, measures: [WON] };

const SERIES = ['line', 'area', 'bar'];
const ONE_MEASURE = ['number', 'donut', 'funnel', 'progress', 'leaderboard', 'pivot'];
const WITH_DATA = WIDGET_KINDS.filter((kind) => SPECS[kind].needs === 'dataset');

/** What is tried: `[name, the settings before, the steps, what they patch in all]`, by kind. */
// prettier-ignore
const USES = [
  [WITH_DATA, [
    ['a date range', {}, [press(/^Date range/), press('This month')], { range: MONTH }],
    ['the board’s range', { range: MONTH }, [press(/^Date range/), press('Same as the board')], { range: null }],
    ['a date column', {}, [choose('Date column', 'Shipped')], { dateColumn: SHIPPED }],
    ['a condition', {}, [press('Add condition'), type('Value', 'East')], { filter: { all: [EAST] } }],
  ]],
  [ONE_MEASURE, [
    ['a calculation', {}, [choose('Calculation', 'Average')], { measure: { op: 'mean', column: REVENUE } }],
    ['a calculation that keeps its format', { format: EUROS }, [choose('Calculation', 'Average')], { measure: { op: 'mean', column: REVENUE } }],
    ['a column that drops its format', { format: EUROS }, [choose('Measured column', 'Units')], { measure: sum(UNITS), format: null }],
    ['a measured column', {}, [choose('Measured column', 'Units')], { measure: sum(UNITS) }],
  ]],
  [[...ONE_MEASURE, ...SERIES], [
    ['a format', {}, [choose('Format', 'Percent')], { format: { style: 'percent' } }],
  ]],
  [[...SERIES, 'table'], [
    ['a grouping', { groupBy: DAY }, [choose('Group by', 'Region')], BY_REGION],
    ['a time step', { groupBy: DAY }, [choose('Time step', 'By week')], { unit: 'week' }],
    ['further measures, a metric first', { ...BY_REGION, measures: [sum(REVENUE)] }, [press('Add measure'), press('Add measure')], { measures: [sum(REVENUE), WON, sum(UNITS)] }],
    ['a second measure', { ...BY_REGION, measures: [COUNT, sum(REVENUE)] }, [choose('Measured column', 'Units')], { measures: [COUNT, sum(UNITS)] }],
    ['one measure less', { ...BY_REGION, measures: [COUNT, sum(UNITS)] }, [press('Remove measure')], { measures: [COUNT] }],
  ]],
  [SERIES, [
    ['a count, which drops the format', { format: EUROS }, [choose('Calculation', 'Count of rows')], { measures: [COUNT], format: null }],
    ['a split', {}, [choose('Split into series by', 'Paid')], { splitBy: PAID }],
    ['no split', { splitBy: PAID }, [choose('Split into series by', 'Nothing')], { splitBy: null }],
    ['stacking', { splitBy: PAID, stacked: false }, [flip('Stacked')], { stacked: true }],
    ['a running total', {}, [flip('Running total')], { cumulative: true }],
  ]],
  [[...SERIES, 'progress'], [
    ['a goal', {}, [type('Goal', '1,500')], { goal: 1500 }],
    ['a goal in thousands', {}, [type('Goal', '50k')], { goal: 50_000 }],
    ['a goal that is no number', { goal: 5 }, [type('Goal', '50 a week')], { goal: 5 }],
    ['no goal', { goal: 5 }, [type('Goal', '')], { goal: null }],
    ['a direction', { cumulative: true }, [click('radio', 'Lower is better')], { direction: 'lower' }],
    ['a pace, which needs a range', { cumulative: true, pace: false }, [flip(/^Track the pace/)], { pace: true, range: MONTH }],
    ['no pace over the board’s range', { cumulative: true, pace: true }, [flip(/^Track the pace/)], { pace: false }],
    ['a pace by working days', { cumulative: true, pace: true }, [flip('Count working days only')], { workingDays: true }],
    ['no pace', { cumulative: true, pace: true, range: MONTH }, [flip(/^Track the pace/)], { pace: false }],
  ]],
  [[...SERIES, 'table', 'donut', 'leaderboard'], [
    ['bins', { groupBy: UNITS }, [choose('Numbers', 'In bins')], { bin: 'auto' }],
    ['a bin’s width', { groupBy: REVENUE, bin: 'auto' }, [type('Width of a bin', '$2.5k')], { bin: 2500 }],
    ['another column, which drops the bins', { groupBy: UNITS, bin: 5 }, [choose('Group by', 'Revenue')], { groupBy: REVENUE, bin: null }],
  ]],
  [SERIES, [
    ['weekdays', { groupBy: DAY }, [choose('Time step', 'By weekday')], { unit: 'weekday' }],
    ['series by bins', { splitBy: UNITS }, [choose('Numbers', 'In bins')], { splitBin: 'auto' }],
    ['a second axis', { measures: [COUNT, sum(UNITS)] }, [flip(/second axis$/)], { secondAxis: true }],
    ['bounds', {}, [press('Axis and reference lines'), type('Axis from', '10'), type('Axis to', '2k')], { axisMin: 10, axisMax: 2000 }],
    ['a reference line', {}, [press('Axis and reference lines'), press('Add a reference line'), type('Line at', '5'), type('Name of the line', 'Cap')], { references: [{ value: 5, label: 'Cap' }] }],
  ]],
  [['progress'], [
    ['a gauge', {}, [click('radio', 'Gauge')], { style: 'gauge' }],
  ]],
  [['funnel'], [
    ['stages', {}, [choose('Stages', 'Paid')], { groupBy: PAID, exits: null }],
    ['rows that have passed the earlier stages', {}, [choose('A row counts in', 'Its stage and all before it')], { passed: true }],
    ['a way out', { exits: ['East'] }, [press('East'), click('checkbox', 'West')], { exits: ['East', 'West'] }],
  ]],
  [['pivot'], [
    ['rows by time', { splitBy: null }, [choose('Rows', 'Shipped'), choose('Time step', 'By hour of day')], { groupBy: SHIPPED, unit: 'hour-of-day' }],
    ['a second level', { splitBy: null }, [choose('Then by', 'Day'), choose('Time step', 'By month')], { thenBy: DAY, thenUnit: 'month' }],
    ['columns by time', { splitBy: null }, [choose('Columns', 'Day'), choose('Time step', 'By weekday')], { splitBy: DAY, splitUnit: 'weekday' }],
    ['rows in bins', { groupBy: UNITS }, [choose('Numbers', 'In bins')], { bin: 'auto' }],
    ['a second level in bins', { thenBy: UNITS }, [choose('Numbers', 'In bins')], { thenBin: 'auto' }],
    ['columns in bins', { splitBy: UNITS }, [choose('Numbers', 'In bins')], { splitBin: 'auto' }],
    ['a ranking', BY_REGION, [choose('Order', 'Largest first'), type('Keep the top', '3')], { order: 'largest', top: 3 }],
    ['its look', {}, [flip(/heat map/), flip('Totals'), choose('Show', 'Percent of row')], { heat: true, totals: false, percentOf: 'row' }],
  ]],
  [['line', 'area'], [
    ['gaps', {}, [choose('Where there is no data', 'Draw across')], { gaps: 'connect' }],
  ]],
  [['bar'], [
    ['an orientation', {}, [click('radio', 'Horizontal')], { horizontal: true }],
  ]],
  [['bar', 'table'], [
    ['an order', BY_REGION, [choose('Order', 'By name or order')], { order: 'label' }],
    ['a top', BY_REGION, [type('Keep the top', '3')], { top: 3 }],
    ['no top', { ...BY_REGION, top: 3 }, [type('Keep the top', '')], { top: null }],
    ['“Other”', { ...BY_REGION, top: 3 }, [flip(/^Show the rest/)], { other: false }],
  ]],
  [['donut', 'leaderboard'], [
    ['a grouping', BY_REGION, [choose('Group by', 'Paid')], { groupBy: PAID }],
    ['a top', {}, [type('Keep the top', '3')], { top: 3 }],
    ['a top of none', {}, [type('Keep the top', '0')], {}],
  ]],
  [['number', 'leaderboard'], [
    ['a direction', {}, [click('radio', 'Lower is better')], { direction: 'lower' }],
    ['thresholds', {}, [type('Good at or above', '90'), type('Bad at or below', '-2.5')], { goodAt: 90, badAt: -2.5 }],
  ]],
  [['scatter'], [
    ['axes', {}, [choose('Horizontal axis', 'Day'), choose('Vertical axis', 'Units')], { x: DAY, y: UNITS }],
    ['colours', {}, [choose('Colour by', 'Region')], { splitBy: REGION }],
  ]],
  [['table'], [
    ['no grouping', BY_REGION, [choose('Group by', 'Nothing: list the rows')], { groupBy: null }],
    ['totals', BY_REGION, [flip('Totals')], { totals: false }],
    ['columns, in the order ticked', { columns: [REGION, UNITS] }, [click('checkbox', 'Day'), click('checkbox', 'Region')], { columns: [UNITS, DAY] }],
    ['a sort', {}, [choose('Sort by', 'Units'), choose('Direction', 'Ascending')], { sort: { column: UNITS, descending: false } }],
    ['no sort', { sort: { column: UNITS, descending: true } }, [choose('Sort by', 'Order of arrival')], { sort: null }],
    ['a colour rule', {}, [press('Add rule'), choose('Operator', '<'), type('Value', '5'), choose('Colour', 'Bad (red)')], { highlights: [{ ...RULE, op: 'lt', status: 'bad' }] }],
    ['a rule’s column', { highlights: [RULE] }, [choose('Column', 'Region')], { highlights: [{ field: REGION, op: 'is', status: 'good' }] }],
    ['a rule for the whole row', { highlights: [RULE] }, [click('checkbox', 'Whole row')], { highlights: [{ ...RULE, wholeRow: true }] }],
    ['the top rows', {}, [type('Keep the top', '6')], { topRows: 6 }],
    ['one rule less', { highlights: [RULE] }, [press('Remove rule')], { highlights: [] }],
  ]],
  [['text'], [
    ['its text', {}, [type('Text', '# Hi')], { markdown: '# Hi' }],
    ['its look', {}, [flip('Centred'), flip('Large text')], { align: 'center', large: true }],
  ]],
  [['image'], [
    ['a fit', {}, [click('radio', 'Fill the frame')], { fit: 'cover' }],
    ['a description', {}, [type('Description', 'Logo')], { description: 'Logo' }],
  ]],
  [ONE_MEASURE, [
    ['a metric, which brings its range', { range: MONTH }, [choose('Calculation', 'Won')], { measure: WON, range: null }],
    ['the metric’s range again', { measure: WON, range: MONTH }, [press(/^Date range/), press('This quarter, as the metric')], { range: null }],
  ]],
  [[...SERIES, 'table'], [
    ['a measure’s own filter and label', { ...BY_REGION, measures: [WON, COUNT] }, [press('Filter and label'), click('button', 'Add condition', 0), type('Value', 'East'), type('Label', 'Eastern')], { measures: [WON, { ...COUNT, filter: { all: [EAST] }, label: 'Eastern' }] }],
  ]],
  [[...SERIES, 'number', 'progress', 'leaderboard', 'table'], [
    ['no target', TARGETED, [flip('Show the target of “Won”')], { showTarget: false }],
    ['a target by calendar days', TARGETED, [flip('Count working days only')], { workingDays: false }],
  ]],
  [['number', 'leaderboard', 'table'], [
    ['other figures', TARGETED, [click('checkbox', 'Pace'), click('checkbox', 'Target')], { figures: ['percent', 'pace'] }],
  ]],
  [['bar', 'leaderboard', 'table'], [
    ['a ranking against the target', TARGETED, [choose('Rank by', '% of target')], { rankBy: 'percent' }],
  ]],
  [['number'], [
    ['a comparison with last year', {}, [choose('Earlier period', 'The same period last year')], { compareWith: 'year' }],
  ]],
  [['line', 'area', 'bar', 'table'], [
    ['a comparison with last week', { groupBy: DAY }, [choose('Compare with', 'The same weekday last week')], { compareWith: 'week' }],
    ['no comparison', { groupBy: DAY, compareWith: 'year' }, [choose('Compare with', 'Nothing')], { compareWith: null }],
  ]],
  // The insides of the controls that many kinds share are tried on this one.
  [['number'], [
    ['a sparkline', {}, [flip('Sparkline')], { sparkline: false }],
    ['a comparison', {}, [flip(/^Compare with/)], { compare: false }],
    ['a percentile', {}, [choose('Calculation', 'Percentile'), type(/^Percentile/, '90')], { measure: { op: 'percentile', column: REVENUE, percent: 90 } }],
    ['a ratio', {}, [choose('Calculation', 'Ratio of sums'), choose('Divided by the sum of', 'Revenue')], { measure: { op: 'ratio', column: REVENUE, per: REVENUE } }],
    ['a latest value', {}, [choose('Calculation', 'Latest value'), choose('Latest by', 'Shipped')], { measure: { op: 'latest', column: REVENUE, by: SHIPPED } }],
    ['the last to arrive', { measure: { op: 'latest', column: UNITS, by: DAY } }, [choose('Latest by', 'Order of arrival')], { measure: { op: 'latest', column: UNITS } }],
    ['a share', {}, [choose('Calculation', 'Share of rows'), click('button', 'Add condition', 0), type('Value', 'East')], { measure: { op: 'share', where: { all: [EAST] } } }],
    ['a percentage as people type it', { format: { style: 'percent' } }, [type('Good at or above', '7')], { goodAt: 0.07 }],
    ['a currency', {}, [type('Symbol', '€'), type('Decimals', '1'), flip(/^Compact/)], { format: { style: 'currency', currency: '€', decimals: 1, compact: true } }],
    ['the automatic format', { format: { style: 'bare' } }, [choose('Format', 'Automatic')], { format: null }],
    ['the automatic date column', { dateColumn: SHIPPED }, [choose('Date column', 'Automatic')], { dateColumn: null }],
    ['the coming days', {}, [press(/^Date range/), type('How many', '14'), choose('Last or next', 'Next')], { range: { kind: 'next', count: 14, unit: 'day' } }],
    ['a rolling range', {}, [press(/^Date range/), type('How many', '3'), choose('Unit', 'weeks')], { range: { kind: 'last', count: 3, unit: 'week' } }],
    ['a rolling range that is no number', { range: MONTH }, [press(/^Date range/), type('How many', '3 months')], { range: MONTH }],
    ['a range of days', {}, [press(/^Date range/), type('First day', '2026-05-01'), type('Last day', '2026-05-09')], { range: { kind: 'between', from: '2026-05-01', to: '2026-05-09' } }],
    ['days out of order', {}, [press(/^Date range/), type('First day', '2026-05-09'), type('Last day', '2026-05-01')], {}],
    ['a condition with no value yet', {}, [press('Add condition')], {}],
    ['a list of values', { filter: EAST }, [choose('Operator', 'is any of'), press('East'), click('checkbox', 'West')], { filter: { all: [{ column: REGION, op: 'in', values: ['East', 'West'] }] } }],
    ['a value that is not listed', { filter: EAST }, [choose('Operator', 'is none of'), press('East'), type('Find or type a value', 'Mid'), click('checkbox', '“Mid”')], { filter: { all: [{ column: REGION, op: 'not-in', values: ['East', 'Mid'] }] } }],
    ['a column in place of a removed one', { filter: { ...EAST, column: 'c9' } }, [choose('Column', 'Region')], { filter: { all: [EAST] } }],
    ['yes or no', { filter: EAST }, [choose('Column', 'Paid'), choose('Value', 'No')], { filter: { all: [{ column: PAID, op: 'is', value: false }] } }],
    ['a day', { filter: EAST }, [choose('Column', 'Day'), choose('Operator', 'is before'), type('Value', '2026-06-01')], { filter: { all: [{ column: DAY, op: 'lt', value: '2026-06-01' }] } }],
    ['a time on the workspace’s clock', { filter: { column: SHIPPED, op: 'blank' } }, [choose('Operator', 'is before'), type('Value', '2026-06-01T09:30')], { filter: { all: [{ column: SHIPPED, op: 'lt', value: '2026-06-01T07:30:00.000Z' }] } }],
    ['weekdays', { filter: { column: DAY, op: 'blank' } }, [choose('Operator', 'falls on'), press(/^Mon, Tue/), click('checkbox', 'Fri')], { filter: { all: [{ column: DAY, op: 'falls-on', cycle: 'weekday', places: [1, 2, 3, 4] }] } }],
    ['“or”', { filter: { all: [EAST, MANY] } }, [click('radio', 'Any (or)')], { filter: { any: [EAST, MANY] } }],
    ['a group', { filter: { column: DAY, op: 'blank' } }, [press('Add group'), type('Value', 'East')], { filter: { all: [{ column: DAY, op: 'blank' }, { any: [EAST] }] } }],
    ['no condition', { filter: EAST }, [press('Remove condition')], { filter: null }],
  ]],
];

/** In a kind's schema only because it shares that with others. */
const WITHOUT_CONTROL = { bar: ['gaps'], donut: ['unit'] };

describe.each(WIDGET_KINDS)('the editor of %s', (kind) => {
  const uses = USES.flatMap(([kinds, cases]) => (kinds.includes(kind) ? cases : []));

  test('changes nothing by being opened, tabbed through and closed', async () => {
    const user = userEvent.setup({ delay: null });
    const everySetting = Object.assign({}, ...uses.map(([, , , patch]) => patch));
    for (const settings of [{}, everySetting]) {
      const patches = await openEditor(kind, settings);
      do await user.tab();
      while (document.activeElement !== document.body);
      cleanup();
      expect(patches).toEqual([]);
    }
  });

  test.each(uses)('takes %s', async (_, settings, steps, expected) => {
    const user = userEvent.setup({ delay: null });
    const patches = await openEditor(kind, settings);
    for (const step of steps) await step(user);
    expect(Object.assign({}, ...patches)).toEqual(expected);
  });

  test('is tried on every setting of its schema', () => {
    const tried = uses.flatMap(([, , , patch]) => Object.keys(patch));
    expect(new Set([...tried, ...(WITHOUT_CONTROL[kind] ?? [])])).toEqual(
      new Set(Object.keys(SPECS[kind].schema.shape)),
    );
  });
});
