// Results are put in order here, so that no view or audience needs a column's list of values.
import type { Calendar } from '../../model/calendar.ts';
import type { ColumnId, OrderedValue } from '../../model/column.ts';
import type { Group, Mark, SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { Results } from '../../widgets/contract.ts';
import { findColumn } from '../../widgets/labels/columns.ts';
import { reservedSlots } from '../../widgets/results/colours.ts';
import { summaryOf } from '../../widgets/results/groups.ts';
import { inOrder, slotsOf, valueOrder } from '../../widgets/results/value-order.ts';
import type { Question } from './question.ts';
import { withStages } from './stages.ts';

type Asked = Pick<Question, 'kind' | 'config' | 'columns' | 'queries'>;

const keysOf = (groups: readonly Group[] = []): Cell[] => groups.map(({ key }) => key);

/** Gives a widget's groups the order and colours of their columns' values. */
export function withValueOrder(asked: Asked, results: Results, { weekStart }: Calendar): Results {
  const { kind, columns, queries } = asked;
  if (kind === 'funnel') return withStages(asked, results, weekStart);
  const coloured = queries.palette?.kind === 'summary' ? queries.palette.groupBy[0] : undefined;
  const commonest = keysOf(summaryOf(results, 'palette')?.marks);
  const orderOf = (column: ColumnId | undefined, keys: Cell[]): OrderedValue[] | undefined =>
    valueOrder(
      findColumn(columns, column),
      column === coloured?.column ? [...keys, ...commonest] : keys,
      weekStart,
    );

  const ordered = { ...results };
  const given = slotsOf(orderOf(coloured?.column, []));
  if (given.size > 0) ordered.palette = { kind: 'palette', slots: reservedSlots(results, given) };

  let main = summaryOf(results);
  if (!main || queries.main?.kind !== 'summary') return ordered;
  const { groupBy, inner } = queries.main;
  const ofMarks = orderOf(groupBy[0]?.column, keysOf(main.marks));
  const ofSeries = orderOf(groupBy[1]?.column, keysOf(main.series));
  const ofInner = orderOf(inner?.column, keysOf(main.marks.flatMap((mark) => mark.inner ?? [])));
  if (ofSeries) main = withSeriesIn(main, ofSeries);
  if (ofInner) {
    const marks = main.marks.map((it) => ({
      ...it,
      inner: it.inner && inOrder(it.inner, ofInner),
    }));
    main = { ...main, marks };
  }
  if (ofMarks && followsOrder(asked, ofMarks))
    main = { ...main, marks: inOrder(main.marks, ofMarks) };
  const shown = keysOf(main.marks);
  const slots = [...slotsOf(ofMarks)].filter(([key]) => shown.includes(key));
  if (slots.length > 0 && kind === 'bar') ordered.markColours = { kind: 'palette', slots };
  return { ...ordered, main };
}

function followsOrder({ kind, config, columns }: Asked, order: OrderedValue[]): boolean {
  if (kind === 'leaderboard' || config.rankBy) return false;
  const isByName = (config.order ?? 'label') === 'label';
  // Another order makes other running totals, so that must have been asked for.
  if (config.cumulative) return isByName && columns.some(({ values }) => values === order);
  return isByName || config.order === 'auto';
}

function withSeriesIn(result: SummaryResult, order: OrderedValue[]): SummaryResult {
  const series = inOrder(result.series, order);
  const places = series.map((it) => result.series.indexOf(it));
  const rearranged = (mark: Mark): Mark => ({
    ...mark,
    bySeries: places.map((place) => mark.bySeries?.[place] ?? null),
    inner: mark.inner?.map(rearranged),
  });
  return { ...result, series, marks: result.marks.map(rearranged) };
}
