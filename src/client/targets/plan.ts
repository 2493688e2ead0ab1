import { dequal } from 'dequal';
import {
  allOf,
  conditionsOf,
  mapConditions,
  type DateRange,
  type Filter,
} from '../../model/filter.ts';
import { conjuncts } from '../../model/filter.ts';
import { isAdditive, measuredRows, natureOf, type Nature } from '../../model/measure.ts';
import type { ListedMetric, Target } from '../../model/metric.ts';
import type { Measure, Query, SummaryQuery } from '../../model/query.ts';
import type { QuotasQuery } from '../../model/quotas.ts';
import type { Targeting } from '../../widgets/contract.ts';
import { columnName } from '../../widgets/labels/columns.ts';
import { isComparable, isDivided } from '../../widgets/questions/grouping.ts';
import { measureDisplay } from '../../widgets/questions/measure.ts';
import { pacedQueries } from '../../widgets/questions/pace.ts';
import { dateColumnOf, type RowSelection } from '../../widgets/questions/row-selection.ts';
import type { TargetSettings } from '../../widgets/questions/target.ts';
import type { Direction } from '../../widgets/results/goal.ts';
import type { Doubt } from '../boards/doubt.ts';
import type { Question } from '../boards/question.ts';
import { faultOf } from './fault.ts';
import { counterpartIn, type QuotaSheet } from './reach.ts';

/** Ranking against targets needs every group, also those that the widget then leaves out. */
export const MAX_TARGET_GROUPS = 20_000;

/** The first of a widget's measures that is a metric with a target. */
export interface Aim extends Targeting {
  index: number;
  measure: Measure;
  name: string;
  target: Target;
  direction: Direction;
}

export interface TargetPlan {
  aim: Aim;
  nature: Nature;
  settings: TargetSettings;
  followsPace: boolean;
  /** In place of the widget's own. */
  queries: Record<string, Query>;
  /** The main query as the widget asked it, whose order and top hold for the joined groups. */
  asked: SummaryQuery;
  sheet?: QuotaSheet;
  quotas?: QuotasQuery;
  /** Ranges that filters put on the dates, besides the query's period. */
  within: DateRange[];
  /** What each mark is set against, if anything. */
  marks?: 'groups' | 'times' | 'running-total';
}

export function aimOf(
  { spec, config }: Question,
  metrics: readonly ListedMetric[],
): Aim | undefined {
  const targeting = spec.targeting?.(config);
  if (!targeting || config.showTarget !== true || config.goal !== undefined) return undefined;
  const aims = spec.measures!(config)
    .slice(0, targeting.measures)
    .flatMap((measure, index) => {
      const metric = metrics.find(({ id }) => id === measure.id);
      const direction =
        (config.direction as Direction | undefined) ?? metric?.direction ?? 'higher';
      return metric?.target
        ? [{ ...targeting, index, measure, name: metric.name, target: metric.target, direction }]
        : [];
    });
  // In a table, one that its groups can be set against.
  return (
    aims.find(
      ({ target }) => 'on' in target && target.on.some(([own]) => own === config.groupBy),
    ) ?? aims[0]
  );
}

/** What to ask in order to show a target, or why it cannot be shown. */
export function planTarget(
  question: Question,
  aim: Aim,
  sheet: QuotaSheet | undefined,
): TargetPlan | Doubt | undefined {
  const { datasetId, columns, scope, queries, hasMixedDates } = question;
  const config = question.config as RowSelection & TargetSettings & { pace?: boolean };
  const { target, measure, name } = aim;
  const asked = queries.main;
  if (asked?.kind !== 'summary' || !datasetId) return undefined;

  const remedy = { dataset: datasetId, metric: measure.id };
  const dates = (hasMixedDates && measure.dates?.column) || dateColumnOf(config, columns);
  const fault = faultOf(target, sheet, columns, measureDisplay(measure, columns), dates);
  if (fault) return { note: 'The target needs attention', detail: fault, remedy };
  if (hasMixedDates && measure.inputs) {
    const detail = `The metrics here go by different dates, so “${name}” has no one period. Give the widget a date column and a range.`;
    return { note: 'No target for these dates', detail };
  }

  const nature = natureOf(measure);
  const holdsForAnyRows = !sheet && nature === 'level';
  const on = 'on' in target ? target.on : [];
  const reach = (id: string): string | undefined => sheet && counterpartIn(sheet, on, id, columns);
  const inSheet = (filter: Filter): Filter | undefined =>
    mapConditions(filter, (condition) => {
      const column = reach(condition.column);
      return column === undefined ? undefined : { ...condition, column, isLoose: true };
    });
  const rangeIn = (it: Filter): DateRange | undefined =>
    'range' in it && it.column === dates ? it.range : undefined;

  // The metric's own filter is part of what its target was set for.
  const added = conjuncts(allOf(measure.stored?.filter));
  const defining = conjuncts(allOf(measure.filter)).filter((it) => !added.includes(it));
  const narrowing = [...added, ...conjuncts(allOf(config.filter, scope.filter))];
  const stray = narrowing.find(
    (it) => !rangeIn(it) && !inSheet(it) && !defining.some((own) => dequal(own, it)),
  );
  if (stray && !holdsForAnyRows) {
    const column = conditionsOf(stray).find((it) => !reach(it.column))?.column;
    const by = columns.find(({ id }) => id === column)?.name ?? 'the filter’s column';
    const detail = `The target of “${name}” is not set by ${by}, so it cannot follow this filter.`;
    return { note: 'No target under this filter', detail, remedy };
  }

  const [grouping] = asked.groupBy;
  const followsPace = !aim.buildsUp || config.pace === true;
  const isByValue = grouping !== undefined && !isDivided(grouping);
  const groupBy = isByValue && !aim.buildsUp ? reach(grouping.column) : undefined;
  const marks = ((): TargetPlan['marks'] => {
    const isByTime = grouping?.unit !== undefined && grouping.column === dates;
    if (aim.buildsUp) return isByTime && followsPace ? 'running-total' : undefined;
    if (isByTime) return 'times';
    if (grouping && !isComparable(grouping)) return undefined;
    return grouping && (groupBy !== undefined || holdsForAnyRows) ? 'groups' : undefined;
  })();
  if (grouping && !marks && !aim.hasTotal) {
    const detail = `The target of “${name}” is not set by ${columnName(columns, grouping.column)}.`;
    return config.rankBy ? { note: 'These groups have no target', detail, remedy } : undefined;
  }

  const all = [...defining, ...narrowing];
  const main = marks === 'groups' && !grouping?.unit ? withEveryGroup(asked) : asked;
  const isPaced = aim.buildsUp === true && followsPace && isAdditive(measure);
  const plan: TargetPlan = {
    aim,
    nature,
    settings: config,
    followsPace,
    asked,
    marks,
    within: all.flatMap((it) => rangeIn(it) ?? []),
    queries: { ...queries, ...pacedQueries(main, isPaced) },
  };
  const alone: SummaryQuery = {
    ...main,
    measures: [measure],
    order: undefined,
    compare: undefined,
  };
  if (asked.period && nature === 'total' && followsPace && !isPaced) {
    plan.queries.soFar = { ...alone, groupBy: main.groupBy.slice(0, marks ? 1 : 0), soFar: true };
  }
  if (main !== asked && grouping?.other && !asked.measures.every(isAdditive))
    plan.queries.top = asked;
  if (!asked.period && dates) {
    const filter = measuredRows([measure]);
    const measures = (['min', 'max'] as const).map((op) => ({ op, column: dates, filter }));
    plan.queries.extent = { ...alone, measures, groupBy: [] };
  }
  if (!sheet || !('dataset' in target)) return plan;

  const quotas: QuotasQuery = {
    kind: 'quotas',
    column: target.column,
    dateColumn: target.dateColumn,
    per: target.per,
    matched: on.map(([, theirs]) => theirs),
    groupBy,
    filter: allOf(...all.filter((it) => !rangeIn(it)).map(inSheet)),
    range: asked.period?.range,
  };
  return { ...plan, sheet, quotas };
}

function withEveryGroup(query: SummaryQuery): SummaryQuery {
  const [first, ...rest] = query.groupBy;
  return { ...query, groupBy: [{ column: first!.column, top: MAX_TARGET_GROUPS }, ...rest] };
}
