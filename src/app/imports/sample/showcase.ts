import type { BoardView, NewWidget } from '../../../model/board.ts';
import type { Column } from '../../../model/column.ts';
import type { Metric } from '../../../model/metric.ts';
import { draftWidget, type ConfigOf, type WidgetKind } from '../../../widgets/specs.ts';
import { measureField } from '../../../widgets/table/highlight.ts';
import type { OrderColumn } from './orders.ts';
import { QUOTA_COLUMNS } from './quotas.ts';

export const SHOWCASE_VIEW: BoardView = {
  range: { kind: 'last', count: 30, unit: 'day' },
  filters: [],
};

/** The sample's metric, whose target is in the sheet of quotas. */
export function revenueMetric(
  columns: Column[],
  quotas: string,
  quotaColumns: Column[],
): Omit<Metric, 'id'> {
  const id = (name: OrderColumn): string => idOf(name, columns);
  const [country, month, quota] = QUOTA_COLUMNS.map(({ name }) => idOf(name, quotaColumns));
  return {
    name: 'Revenue',
    measure: { op: 'sum', column: id('Revenue') },
    dateColumn: id('Placed'),
    target: {
      dataset: quotas,
      column: quota!,
      dateColumn: month,
      per: 'month',
      on: [[id('Country'), country!]],
    },
  };
}

function idOf(name: string, columns: Column[]): string {
  return columns.find((it) => it.name === name)?.id ?? '';
}

/** The sample's board, which shows off the kinds of widget. */
export function showcaseWidgets(columns: Column[], metricId: string): NewWidget[] {
  const id = (name: OrderColumn): string => idOf(name, columns);
  function place<Kind extends WidgetKind>(
    [x, y, w, h]: [number, number, number, number],
    title: string,
    kind: Kind,
    config: Partial<ConfigOf<Kind>>,
  ): NewWidget {
    return { ...draftWidget(kind, config, columns), title, x, y, w, h };
  }

  const count = { op: 'count' } as const;
  const revenue = { op: 'metric', id: metricId } as const;
  const plain = { showTarget: false };
  const margin = { op: 'ratio', column: id('Profit'), per: id('Revenue') } as const;
  const delivery = { op: 'mean', column: id('Delivery days') } as const;
  const trend = { sparkline: true, compare: true };
  const wholeDollars = { style: 'currency', currency: '$', decimals: 0 } as const;
  const thisMonth = { kind: 'this', unit: 'month' } as const;
  // The shop never closes.
  const quota = { range: thisMonth, workingDays: false };

  return [
    place([0, 0, 3, 3], 'Revenue', 'number', {
      measure: revenue,
      format: wholeDollars,
      ...trend,
      ...plain,
    }),
    place([3, 0, 3, 3], 'Orders', 'number', { measure: count, ...trend }),
    place([6, 0, 3, 3], 'Average order', 'number', {
      measure: { op: 'mean', column: id('Revenue') },
      ...trend,
    }),
    place([9, 0, 3, 3], 'Quota', 'progress', { measure: revenue, pace: true, ...quota }),
    place([0, 3, 8, 6], 'Daily revenue by channel', 'area', {
      measures: [revenue],
      groupBy: id('Placed'),
      splitBy: id('Channel'),
      stacked: true,
      ...plain,
    }),
    place([8, 3, 4, 6], 'Percent of quota', 'leaderboard', {
      measure: revenue,
      groupBy: id('Country'),
      rankBy: 'percent',
      ...quota,
    }),
    place([8, 15, 4, 6], 'Best sellers', 'leaderboard', {
      measure: revenue,
      groupBy: id('Product'),
      top: 7,
      format: wholeDollars,
    }),
    place([0, 9, 4, 6], 'Revenue by category', 'donut', {
      measure: revenue,
      groupBy: id('Category'),
    }),
    place([4, 9, 8, 6], 'Countries', 'table', {
      groupBy: id('Country'),
      measures: [revenue, count, margin, delivery],
      ...plain,
      highlights: [
        { field: measureField(margin), op: 'gte', value: 0.42, status: 'good' },
        { field: measureField(margin), op: 'lt', value: 0.35, status: 'bad' },
        { field: measureField(delivery), op: 'gte', value: 5, status: 'bad' },
        { field: measureField(delivery), op: 'gte', value: 4, status: 'warning' },
      ],
    }),
    place([0, 15, 8, 6], 'Revenue against the quota', 'line', {
      measures: [revenue],
      groupBy: id('Placed'),
      unit: 'day',
      cumulative: true,
      pace: true,
      ...quota,
    }),
    place([0, 21, 12, 7], 'Latest orders', 'table', {
      columns: (['Order', 'Placed', 'Product', 'Country', 'Revenue'] as const).map(id),
      sort: { column: id('Placed'), descending: true },
    }),
  ];
}
