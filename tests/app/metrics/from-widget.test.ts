import { expect, test } from 'vitest';
import { metricFromWidget } from '../../../src/app/metrics/from-widget.ts';

const SUM = { op: 'sum', column: 'c1' };
const WON = { column: 'c2', op: 'is', value: 'Won' };
const range = { kind: 'this', unit: 'month' };
const METRIC = { op: 'metric', id: 'm' };

test('a widget’s only measure takes its filter, dates and goal along', () => {
  const widget = { kind: 'progress', config: { measure: SUM, filter: WON, range, goal: 500 } };
  const { draft, patchFor } = metricFromWidget(widget, 0);
  expect(draft).toEqual({ measure: SUM, filter: WON, range, target: { value: 500, per: 'month' } });
  expect(patchFor(widget, 'm')).toEqual({ measure: METRIC, filter: null, range: null, goal: null });

  const changed = (config) => patchFor({ ...widget, config: { ...widget.config, ...config } }, 'm');
  expect(changed({ goal: 600 })).not.toHaveProperty('goal');
  expect(changed({ measure: { op: 'count' } })).toBeUndefined();
});

test('one of several takes only what is its own', () => {
  const measures = [SUM, { ...SUM, filter: WON, label: 'Won' }];
  const widget = { kind: 'table', config: { groupBy: 'c3', measures, range } };
  const { draft, patchFor } = metricFromWidget(widget, 1);
  expect(draft).toEqual({ name: 'Won', measure: SUM, filter: WON });
  expect(patchFor(widget, 'm')).toEqual({ measures: [SUM, METRIC] });
});
