import type { Calendar } from '../../model/calendar.ts';
import { allOf } from '../../model/filter.ts';
import { matchKey } from '../../model/match-key.ts';
import { measuredRows } from '../../model/measure.ts';
import type { Note } from '../../model/note.ts';
import { instantOf } from '../../model/period.ts';
import type { Query } from '../../model/query.ts';
import type { PinnedNote } from '../../model/result.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Results } from '../../widgets/contract.ts';
import { axisPeriod, summaryOf } from '../../widgets/results/groups.ts';
import type { Question } from './question.ts';

const CHARTS = ['line', 'area', 'bar'];

export function isChartOverTime(kind: string, results: Results): boolean {
  return CHARTS.includes(kind) && summaryOf(results)?.unit !== undefined;
}

const PREFIX = 'series of ';

/** Asks which of the noted series a chart has rows of. A link to one customer's rows must not name another. */
export function noteQueries(
  { kind, columns, queries: { main } }: Question,
  notes: readonly Note[],
): Record<string, Query> {
  if (!CHARTS.includes(kind) || main?.kind !== 'summary' || !main.groupBy[0]?.unit) return {};
  const noted = notes.flatMap(({ series }) => series ?? []);
  return Object.fromEntries(
    columns.flatMap(({ id: column, type }): [string, Query][] => {
      const values = noted.filter((it) => it.column === column).map(({ value }) => value);
      if (values.length === 0 || type !== 'text') return [];
      const filter = allOf(main.filter, measuredRows(main.measures), {
        column,
        op: 'in',
        values,
        isLoose: true,
      });
      return [[PREFIX + column, { kind: 'summary', measures: [], groupBy: [{ column }], filter }]];
    }),
  );
}

/** Gives a chart over time those of its dataset's notes that touch its marks, in place of the answers to `noteQueries`. */
export function withNotes(
  { kind, config }: Question,
  answers: Results,
  notes: readonly Note[],
  calendar: Calendar,
): Results {
  const results = Object.fromEntries(
    Object.entries(answers).filter(([it]) => !it.startsWith(PREFIX)),
  );
  const main = summaryOf(results);
  if (notes.length === 0 || !main?.unit || !isChartOverTime(kind, results)) return results;
  const timeline = new Timeline(calendar);
  const { zone } = timeline;
  const { unit } = main;
  const hasRows = ({ column, value }: NonNullable<Note['series']>): boolean | undefined =>
    summaryOf(answers, PREFIX + column)?.marks.some(({ key }) => matchKey(key) === matchKey(value));
  const period = axisPeriod(main, config);
  const marks = main.marks.flatMap(({ key }) =>
    typeof key === 'string' ? { key, start: instantOf(key, zone) } : [],
  );

  const pinned = notes.flatMap(({ text, from, to = from, series, is_public }): PinnedNote[] => {
    if (series && !hasRows(series)) return [];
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
