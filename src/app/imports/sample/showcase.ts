import type { BoardView, NewWidget } from '../../../model/board.ts';
import type { Column } from '../../../model/column.ts';
import { DAY } from '../../../model/zone.ts';
import { draftWidget, type ConfigOf, type WidgetKind } from '../../../widgets/specs.ts';
import { measureField } from '../../../widgets/table/highlight.ts';
import type { Order, OrderColumn } from './orders.ts';

export const SHOWCASE_VIEW: BoardView = {
  range: { kind: 'last', count: 30, unit: 'day' },
  filters: [],
};

/** A round figure a little under the last thirty days' revenue, so that the pace is a close call. */
function monthlyGoal(orders: Order[], now: number): number {
  const recent = orders.filter(({ Placed }) => Date.parse(Placed) > now - 30 * DAY);
  const revenue = recent.reduce((sum, order) => sum + order.Revenue, 0);
  return Math.floor(revenue / 25_000) * 25_000;
}

/** The sample's board, which shows off the kinds of widget. */
export function showcaseWidgets(columns: Column[], orders: Order[], now: number): NewWidget[] {
  const id = (name: OrderColumn): string => columns.find((it) => it.name === name)?.id ?? '';
  function place<Kind extends WidgetKind>(
    [x, y, w, h]: [number, number, number, number],
    title: string,
    kind: Kind,
    config: Partial<ConfigOf<Kind>>,
  ): NewWidget {
    return { ...draftWidget(kind, config, columns), title, x, y, w, h };
  }

  const count = { op: 'count' } as const;
  const revenue = { op: 'sum', column: id('Revenue') } as const;
  const margin = { op: 'ratio', column: id('Profit'), per: id('Revenue') } as const;
  const delivery = { op: 'mean', column: id('Delivery days') } as const;
  const trend = { sparkline: true, compare: true };
  const wholeDollars = { style: 'currency', currency: '$', decimals: 0 } as const;
  const thisMonth = { kind: 'this', unit: 'month' } as const;
  const goal = { range: thisMonth, goal: monthlyGoal(orders, now), pace: true };

  return [
    place([0, 0, 3, 3], 'Revenue', 'number', { measure: revenue, format: wholeDollars, ...trend }),
    place([3, 0, 3, 3], 'Orders', 'number', { measure: count, ...trend }),
    place([6, 0, 3, 3], 'Average order', 'number', {
      measure: { op: 'mean', column: id('Revenue') },
      ...trend,
    }),
    place([9, 0, 3, 3], 'Goal', 'progress', { measure: revenue, ...goal }),
    place([0, 3, 8, 6], 'Daily revenue by channel', 'area', {
      measures: [revenue],
      groupBy: id('Placed'),
      splitBy: id('Channel'),
      stacked: true,
    }),
    place([8, 3, 4, 6], 'Best sellers', 'leaderboard', {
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
      highlights: [
        { field: measureField(margin), op: 'gte', value: 0.42, status: 'good' },
        { field: measureField(margin), op: 'lt', value: 0.35, status: 'bad' },
        { field: measureField(delivery), op: 'gte', value: 5, status: 'bad' },
        { field: measureField(delivery), op: 'gte', value: 4, status: 'warning' },
      ],
    }),
    place([0, 15, 5, 7], 'Revenue against the goal', 'line', {
      measures: [revenue],
      groupBy: id('Placed'),
      unit: 'day',
      cumulative: true,
      ...goal,
    }),
    place([5, 15, 7, 7], 'Latest orders', 'table', {
      columns: (['Order', 'Placed', 'Product', 'Country', 'Revenue'] as const).map(id),
      sort: { column: id('Placed'), descending: true },
    }),
  ];
}
