import { allOf, type Filter } from '../../model/filter.ts';
import { measuredRows } from '../../model/measure.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Scope, ViewProps, WidgetSpec } from '../contract.ts';
import { dateColumnOf, widgetFilter } from '../questions/row-selection.ts';
import { summaryOf } from './groups.ts';

type Drawn = Pick<ViewProps, 'config' | 'columns' | 'results' | 'calendar'> & {
  spec: WidgetSpec;
  scope: Scope;
};

/** Selects the rows that a widget counts, or one mark of it. */
export function rowsBehindFilter(drawn: Drawn, mark?: Filter): Filter {
  const { spec, config, columns, scope } = drawn;
  const measured = measuredRows(spec.measures?.(config) ?? []);
  return allOf(mark, measured, widgetFilter(config, columns, scope), notDatedLater(drawn));
}

/** For a pace that has left out rows dated in the future. */
function notDatedLater({ config, columns, results, calendar }: Drawn): Filter | undefined {
  const [soFar, whole] = [summaryOf(results), summaryOf(results, 'whole')];
  const column = columns.find(({ id }) => id === dateColumnOf(config, columns));
  if (!column || !soFar?.period || !whole || whole.rowCount === soFar.rowCount) return undefined;

  const timeline = new Timeline(calendar);
  const { now } = soFar.period;
  if (column.type === 'date') {
    const today = new Date(timeline.zone.toWall(now)).toISOString().slice(0, 10);
    return { column: column.id, op: 'lte', value: today };
  }
  return {
    column: column.id,
    op: 'lt',
    value: new Date(timeline.end(now, 'minute')).toISOString(),
  };
}
