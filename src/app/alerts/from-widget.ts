import { dequal } from 'dequal';
import type { Drawing } from '../../client/boards/widget-state.ts';
import type { Alert, AlertRule } from '../../model/alert.ts';
import type { Widget } from '../../model/board.ts';
import { allOf, conditionsOf, conjuncts } from '../../model/filter.ts';
import { measuresIn } from '../../widgets/metrics/in-widgets.ts';
import { isDivided } from '../../widgets/questions/grouping.ts';
import { storedMeasure } from '../../widgets/questions/measure.ts';
import { summaryOf } from '../../widgets/results/groups.ts';

type Settings = Partial<AlertRule> & { badAt?: number; cumulative?: boolean; passed?: boolean };

/** The question that a widget answers now, with the board's filters, as the start of an alert. */
export function ruleFromWidget({
  spec,
  columns,
  scope,
  results,
  inherited,
  ...drawing
}: Drawing): AlertRule {
  const config = drawing.config as Settings;
  const [measure] = spec.measures?.(drawing.config) ?? [];
  const main = summaryOf(results);
  // A condition on another dataset's column cannot be stored.
  const conditions = conjuncts(allOf(config.filter, scope.filter)).filter((part) =>
    conditionsOf(part).every(({ column }) => columns.some(({ id }) => id === column)),
  );
  const asked = drawing.queries.main;
  const ownRange = dequal(config.range, inherited.range) ? undefined : config.range;
  const isDated = asked?.kind === 'summary' && asked.period !== undefined;
  const selection = {
    filter: conditions.length > 0 ? allOf(...conditions) : undefined,
    range: config.range ? ownRange : isDated ? scope.range : undefined,
    dateColumn: config.dateColumn === inherited.dateColumn ? undefined : config.dateColumn,
  };
  if (!measure || !main) return { ...selection, when: 'row' };

  const question = { ...selection, measure: storedMeasure(measure), format: config.format };
  const { unit } = main;
  // Of a chart over time, it is the present period that can pass a limit.
  if (unit && !config.cumulative)
    return {
      ...question,
      when: 'limit',
      dateColumn: config.groupBy,
      range: { kind: 'this', unit },
    };

  // Where a funnel's stages count those beyond them, no group of rows is what it shows.
  const groupBy =
    isDivided(main) || (drawing.kind === 'funnel' && config.passed) ? undefined : config.groupBy;
  const dated = { ...question, groupBy, ...(unit && { dateColumn: config.groupBy }) };
  const { direction, workingDays, badAt } = config;
  const goal = groupBy ? undefined : config.goal;
  const hasPace = main.period !== undefined || direction === 'lower';
  if (goal !== undefined || main.standing || main.marks.some(({ standing }) => standing))
    return { ...dated, when: hasPace ? 'behind' : 'reached', goal, direction, workingDays };
  return { ...dated, when: 'limit', [direction === 'lower' ? 'above' : 'below']: badAt };
}

/** Those that were made on a widget, and those on just a metric that it shows. */
export function alertsOfWidget(alerts: Alert[], widget: Widget): Alert[] {
  const onDataset = alerts.filter(({ dataset_id }) => dataset_id === widget.dataset_id);
  const metrics =
    onDataset.length > 0
      ? measuresIn(widget).flatMap((it) => (it.op === 'metric' ? it.id : []))
      : [];
  return onDataset.filter(
    ({ widget_id, rule: { measure, filter, range } }) =>
      widget_id === widget.id ||
      (!widget_id && !filter && !range && metrics.includes(measure?.id ?? '')),
  );
}
