import type { Calendar } from '../../model/calendar.ts';
import { allOf, type Filter } from '../../model/filter.ts';
import type { Note } from '../../model/note.ts';
import { instantOf } from '../../model/period.ts';
import type { SummaryQuery } from '../../model/query.ts';
import type { PinnedNote } from '../../model/result.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Results } from '../../widgets/contract.ts';
import { axisPeriod, summaryOf } from '../../widgets/results/groups.ts';
import type { Question } from './question.ts';

const CHARTS = ['line', 'area', 'bar'];

export function isChartOverTime(kind: string, results: Results): boolean {
  return CHARTS.includes(kind) && summaryOf(results)?.unit !== undefined;
}

/** Gives a chart over time those of its dataset's notes that touch its marks. */
export function withNotes(
  { kind, config, queries }: Question,
  results: Results,
  notes: readonly Note[],
  calendar: Calendar,
): Results {
  const main = summaryOf(results);
  if (notes.length === 0 || !main?.unit || !isChartOverTime(kind, results)) return results;
  const timeline = new Timeline(calendar);
  const { zone } = timeline;
  const { unit } = main;
  const { filter } = queries.main as SummaryQuery;
  const period = axisPeriod(main, config);
  const marks = main.marks.flatMap(({ key }) =>
    typeof key === 'string' ? { key, start: instantOf(key, zone) } : [],
  );

  const pinned = notes.flatMap(({ text, from, to = from, series, is_public }): PinnedNote[] => {
    if (series && !admits(allOf(filter), series)) return [];
    const start = Math.max(instantOf(from, zone), period?.start ?? -Infinity);
    const end = Math.min(timeline.end(instantOf(to, zone), 'day'), period?.end ?? Infinity);
    const earliest = timeline.floor(start, unit);
    const keys = marks.filter((it) => it.start >= earliest && it.start < end).map(({ key }) => key);
    if (start >= end || keys.length === 0) return [];
    const [first, last] = [keys.toSorted()[0]!, keys.toSorted().at(-1)!];
    return [{ text: series ? `${series.value}: ${text}` : text, first, last, isPublic: is_public }];
  });
  return pinned.length > 0 ? { ...results, main: { ...main, notes: pinned } } : results;
}

export function withPublicNotes(results: Results): Results {
  const main = summaryOf(results);
  const notes = main?.notes?.filter(({ isPublic }) => isPublic);
  return main && notes ? { ...results, main: { ...main, notes } } : results;
}

/** Whether a filter lets a series through. A link to one customer's rows must not name another. */
function admits(filter: Filter, series: NonNullable<Note['series']>): boolean {
  if ('all' in filter) return filter.all.every((it) => admits(it, series));
  if ('any' in filter)
    return filter.any.length === 0 || filter.any.some((it) => admits(it, series));
  if (filter.column !== series.column) return true;

  const { value } = series;
  const given = 'values' in filter ? filter.values : 'value' in filter ? [filter.value] : [];
  const [own, part] = [value.toLowerCase(), String(given[0]).toLowerCase()];
  const isListed = given.some((it) =>
    filter.isLoose ? String(it).trim().toLowerCase() === own : it === value,
  );
  const verdicts: Partial<Record<typeof filter.op, boolean>> = {
    is: isListed,
    in: isListed,
    'is-not': !isListed,
    'not-in': !isListed,
    contains: own.includes(part),
    'not-contains': !own.includes(part),
    'starts-with': own.startsWith(part),
    'not-blank': true,
  };
  return verdicts[filter.op] ?? false;
}
