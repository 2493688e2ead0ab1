import { expect, test } from 'vitest';
import { metricFromWidget } from '../../../src/app/metrics/from-widget.ts';

const SUM = { op: 'sum', column: 'c1' };
const WON = { column: 'c2', op: 'is', value: 'Won' };
const range = { kind: 'this', unit: 'month' };
const calendar = { timeZone: 'UTC', weekStart: 1, fiscalYearStart: 2 };
const METRIC = { op: 'metric', id: 'm' };

test('a widget’s only measure takes its filter, dates and goal along', () => {
  const widget = { kind: 'progress', config: { measure: SUM, filter: WON, range, goal: 500 } };
  const { draft, patchFor } = metricFromWidget(widget, 0, calendar);
  expect(draft).toEqual({ measure: SUM, filter: WON, range, target: { value: 500, per: 'month' } });
  expect(patchFor(widget, 'm')).toEqual({ measure: METRIC, filter: null, range: null, goal: null });

  const changed = (config) => patchFor({ ...widget, config: { ...widget.config, ...config } }, 'm');
  expect(changed({ goal: 600 })).not.toHaveProperty('goal');
  expect(changed({ measure: { op: 'count' } })).toBeUndefined();
});

test('one of several takes only what is its own', () => {
  const measures = [SUM, { ...SUM, filter: WON, label: 'Won' }];
  const widget = { kind: 'table', config: { groupBy: 'c3', measures, range } };
  const { draft, patchFor } = metricFromWidget(widget, 1, calendar);
  expect(draft).toEqual({ name: 'Won', measure: SUM, filter: WON });
  expect(patchFor(widget, 'm')).toEqual({ measures: [SUM, METRIC] });
});

test('a goal becomes a target by quarter only if its range is a fiscal one', () => {
  const targetFor = (kind) => {
    const config = { measure: SUM, range: { kind, unit: 'quarter' }, goal: 500 };
    return metricFromWidget({ kind: 'progress', config }, 0, calendar).draft.target;
  };
  expect([targetFor('this-fiscal'), targetFor('this')]).toEqual([
    { value: 500, per: 'quarter' },
    undefined,
  ]);
});
