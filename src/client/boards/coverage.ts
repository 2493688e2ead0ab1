// Finds the buckets of time that are not whole, which would otherwise look like a fall.
import type { Clock, TimeUnit } from '../../model/calendar.ts';
import type { ColumnId } from '../../model/column.ts';
import { instantOf, type Span } from '../../model/period.ts';
import type { Query, SummaryQuery } from '../../model/query.ts';
import type { Group, Shortfall, SummaryResult } from '../../model/result.ts';
import { isPartOfDay, Timeline } from '../../model/timeline.ts';
import { workingDaysIn } from '../../model/working-days.ts';
import { DAY } from '../../model/zone.ts';
import type { Results } from '../../widgets/contract.ts';
import { findColumn } from '../../widgets/labels/columns.ts';
import { dayOf } from '../../widgets/labels/format-bucket.ts';
import { bucketSpan } from '../../widgets/results/buckets.ts';
import { summaryOf } from '../../widgets/results/groups.ts';
import type { Question } from './question.ts';

type Asked = Pick<Question, 'columns' | 'queries'>;

/** The queries whose buckets are drawn. */
const DRAWN = ['main', 'trend'];
const PREFIX = 'days of ';
/** Over a century. */
const MOST_DAYS = 40_000;
/** A bucket that lacks less than this share of its time is as good as whole. */
const SLIGHT = 0.05;
/** The days from one row to the next in data that is dated by the month, quarter or year. */
const CADENCES: [unit: TimeUnit, least: number, most: number][] = [
  ['month', 27, 32],
  ['quarter', 88, 93],
  ['year', 364, 367],
];

function drawnQueries({ queries }: Asked): [string, SummaryQuery][] {
  return Object.entries(queries).filter(
    (entry): entry is [string, SummaryQuery] =>
      DRAWN.includes(entry[0]) && entry[1].kind === 'summary',
  );
}

/** A history's period holds a level, which is as true early on as at the end. */
function isTimeAxis({ columns }: Asked, grouping: SummaryQuery['inner']): boolean {
  return grouping?.unit !== undefined && !findColumn(columns, grouping.column).recorded;
}

/** Asks which days the whole dataset has: a rep's quiet fortnight is a true fall. */
export function coverageQueries(asked: Asked): Record<string, Query> {
  const axes = drawnQueries(asked)
    .flatMap(([, { groupBy }]) => groupBy)
    .filter((grouping) => isTimeAxis(asked, grouping));
  return Object.fromEntries(
    axes.map(({ column }): [string, Query] => [
      PREFIX + column,
      {
        kind: 'summary',
        measures: [],
        groupBy: [{ column, unit: 'day', top: 1, most: MOST_DAYS }],
        filter: { column, op: 'not-blank' },
        outermost: true,
      },
    ]),
  );
}

/** Marks the partial buckets, and drops the answers to `coverageQueries`. */
export function withShortfalls(asked: Asked, results: Results, clock: Clock): Results {
  const kept = Object.fromEntries(Object.entries(results).filter(([it]) => !it.startsWith(PREFIX)));
  for (const [name, { groupBy, period }] of drawnQueries(asked)) {
    const result = summaryOf(results, name);
    if (!result) continue;
    const judged = <G extends Group>(
      groups: G[],
      level: number,
      unit: TimeUnit | undefined,
    ): G[] => {
      if (!unit || !isTimeAxis(asked, groupBy[level])) return groups;
      const column: ColumnId = groupBy[level]!.column;
      const range = period?.column === column ? result.period : undefined;
      const days = summaryOf(results, PREFIX + column);
      return withPartialEnds(groups, { unit, range, days, clock });
    };
    kept[name] = {
      ...result,
      marks: judged(result.marks, 0, result.unit),
      series: judged(result.series, 1, result.seriesBy?.unit),
    };
  }
  return kept;
}

interface TimeAxis {
  unit: TimeUnit;
  range: Span | undefined;
  days: SummaryResult | undefined;
  clock: Clock;
}

function withPartialEnds<G extends Group & { empty?: true }>(groups: G[], axis: TimeAxis): G[] {
  const { unit, clock } = axis;
  const dated = groups.filter(({ key }) => typeof key === 'string');
  const startsOf = (some: G[]): string[] => some.map(({ key }) => String(key)).toSorted();
  const filled = startsOf(dated.filter(({ empty }) => !empty));
  const [first, last] = [filled[0], filled.at(-1)];
  const now = new Timeline(clock).floor(clock.now, unit);
  return groups.map((group) => {
    if (typeof group.key !== 'string' || last === undefined) return group;
    if (group.key !== first && group.key < last) return group;
    const bucket = bucketSpan(group.key, unit, clock);
    // With rows dated later, such as deals that are due to close, the present is no edge.
    const isRunning =
      bucket.start === now && group.key >= last && clock.now < (axis.range?.end ?? Infinity);
    const partial: Shortfall = {
      ...(!group.empty && cutShort(bucket, axis)),
      ...(isRunning && { to: undefined, isRunning: true }),
    };
    return partial.from || partial.to || partial.isRunning ? { ...group, partial } : group;
  });
}

/** The days on which a bucket's data begins and ends, where the range or the dataset cuts it. */
function cutShort(bucket: Span, { unit, range, days, clock }: TimeAxis): Shortfall {
  if (unit === 'day' || isPartOfDay(unit)) return {};
  const data = days && dataWithin(bucket, days, clock);
  const start = Math.max(bucket.start, range?.start ?? -Infinity, data?.start ?? -Infinity);
  const end = Math.min(bucket.end, range?.end ?? Infinity, data?.end ?? Infinity);
  return {
    from: start > bucket.start ? dayOf(start, clock.timeZone) : undefined,
    to: end < bucket.end ? dayOf(end - 1, clock.timeZone) : undefined,
  };
}

/** The part of a bucket that the dataset reaches, given how far apart its days usually are. */
function dataWithin(bucket: Span, days: SummaryResult, clock: Clock): Span | undefined {
  const timeline = new Timeline(clock);
  const [first, last] = (days.outermost ?? []).map((key) =>
    typeof key === 'string' ? instantOf(key, timeline.zone) : undefined,
  );
  // One day says nothing of how often there are rows.
  if (first === undefined || last === undefined || days.groupCount < 2) return undefined;
  const gap = Math.round((last - first) / DAY) / (days.groupCount - 1);
  const [cadence] = CADENCES.find(([, least, most]) => gap >= least && gap <= most) ?? [];
  if (cadence) {
    const [start, end] = [timeline.floor(first, cadence), timeline.end(last, cadence)];
    return { start, end };
  }

  const isMissed = ({ start, end }: Span): boolean =>
    Math.round((end - start) / DAY) >=
      Math.max(gap, (SLIGHT * (bucket.end - bucket.start)) / DAY) &&
    (gap === 1 || workingDaysIn({ start, end }, clock) > 0);
  const end = timeline.end(last, 'day');
  return {
    start: isMissed({ start: bucket.start, end: first }) ? first : bucket.start,
    end: isMissed({ start: end, end: bucket.end }) ? end : bucket.end,
  };
}
