// A number that is tracked over time takes its sparkline and its comparison from its history.
import { dequal } from 'dequal';
import type { Calendar, Clock, TimeUnit } from '../../model/calendar.ts';
import { allOf, conditionsOf } from '../../model/filter.ts';
import { isAdditive } from '../../model/measure.ts';
import type { ListedMetric } from '../../model/metric.ts';
import type { Baseline, SummaryQuery } from '../../model/query.ts';
import type { Mark, SummaryResult } from '../../model/result.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Results } from '../../widgets/contract.ts';
import { dayOf, formatBucket } from '../../widgets/labels/format-bucket.ts';
import type { NumberConfig } from '../../widgets/number/spec.ts';
import { storedMeasure } from '../../widgets/questions/measure.ts';
import { summaryOf } from '../../widgets/results/groups.ts';
import type { Doubt } from './doubt.ts';
import type { Question } from './question.ts';

const SPARKLINE_PERIODS = 30;

export interface Tracking {
  /** The question without what its rows' own dates would say. */
  question: Question;
  /** Absent if the history is not of the rows that the widget shows, which `doubt` then says. */
  history?: { dataset: string; every: TimeUnit; baseline: Baseline; since?: string };
  doubt?: Doubt;
}

export function trackingOf(
  question: Question,
  metrics: readonly ListedMetric[],
): Tracking | undefined {
  if (question.kind !== 'number') return undefined;
  const config = question.config as NumberConfig;
  const metric = metrics.find(({ id }) => id === config.measure.id);
  const isOfTotal = !metric?.history?.isGrouped || isAdditive(config.measure);
  if (!metric?.history || !isOfTotal || !(config.sparkline || config.compare)) return undefined;

  const main = { ...(question.queries.main as SummaryQuery), compare: false };
  const plain = { ...question, queries: { main } };
  const { range, dateColumn } = question.inherited;
  const isFiltered =
    conditionsOf(allOf(main.filter, storedMeasure(config.measure).filter)).length > 0;
  const hasOtherDates =
    !question.hasMixedDates &&
    (!dequal(main.period?.range, range) || (range && config.dateColumn !== dateColumn));
  if (isFiltered || hasOtherDates) {
    const cause = isFiltered ? 'this filter' : 'these dates';
    const detail = `The history of “${metric.name}” cannot follow ${cause}, so there is no sparkline or comparison.`;
    return { question: plain, doubt: { detail } };
  }
  return {
    question: plain,
    history: {
      ...metric.history,
      baseline: config.compareWith ?? 'period',
      since: metric.redefinedAt,
    },
  };
}

type History = NonNullable<Tracking['history']>;

/** A day is the finest unit of which a year fits in one result. */
function comparedUnit({ every, baseline }: History): TimeUnit {
  return baseline === 'year' && every === 'hour' ? 'day' : every;
}

function cellOf(time: number, every: TimeUnit, timeZone: string): string {
  return every === 'hour' ? new Date(time).toISOString() : dayOf(time, timeZone);
}

export function historyQueries(history: History, calendar: Calendar): Record<string, SummaryQuery> {
  const { every, baseline, since } = history;
  const start = since && new Timeline(calendar).floor(Date.parse(since), every);
  const last = (count: number, unit: TimeUnit, by: TimeUnit): SummaryQuery => ({
    kind: 'summary',
    measures: [{ op: 'latest', column: 'c2', by: 'c1', ties: 'add' }],
    groupBy: [{ column: 'c1', unit: by }],
    filter: start
      ? { column: 'c1', op: 'gte', value: cellOf(start, every, calendar.timeZone) }
      : undefined,
    period: { column: 'c1', range: { kind: 'last', count, unit } },
  });
  return {
    trend: last(SPARKLINE_PERIODS, every, every),
    earlier: last(2, baseline === 'period' ? every : baseline, comparedUnit(history)),
  };
}

/** `recorded` answers `historyQueries`. */
export function withHistory(
  results: Results,
  recorded: Results,
  history: History,
  config: NumberConfig,
  clock: Clock,
): Results {
  const [main, trend] = [summaryOf(results), summaryOf(recorded, 'trend')];
  if (!main || !trend) return results;
  // The period that is running has only the live value.
  const present: Mark = { key: trend.marks.at(-1)!.key, values: main.totals };
  const marks = [...trend.marks.slice(0, -1), present];
  const sinceFirst = marks.slice(marks.findIndex((it) => !it.empty));
  const compared =
    config.compare && comparison(main, summaryOf(recorded, 'earlier'), history, clock);
  return {
    main: { ...main, ...compared },
    trend: config.sparkline ? { ...trend, totals: [], marks: sinceFirst } : undefined,
  };
}

function comparison(
  { totals }: SummaryResult,
  earlier: SummaryResult | undefined,
  history: History,
  clock: Clock,
): Partial<SummaryResult> {
  const { every, baseline } = history;
  const unit = comparedUnit(history);
  const timeline = new Timeline(clock);
  const start =
    baseline === 'period'
      ? timeline.step(clock.now, -1, every)
      : timeline.floor(timeline.shift(clock.now, -1, baseline), unit);
  const key = cellOf(start, every, clock.timeZone);
  const previous = earlier?.marks.find((it) => it.key === key)?.values ?? [null];
  const previously = { hour: 'the last hour’s end', day: 'yesterday', week: 'last week' };
  const when =
    baseline === 'period'
      ? previously[every as keyof typeof previously]
      : formatBucket(key, unit, clock.timeZone);
  return { comparison: { current: totals, previous }, comparedWith: `vs ${when}` };
}
