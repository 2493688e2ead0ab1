import type { Clock } from '../../model/calendar.ts';
import { conditionsOf, type Filter } from '../../model/filter.ts';
import { resolveRange } from '../../model/period.ts';
import type { SummaryResult } from '../../model/result.ts';
import { dayOf } from '../../widgets/labels/format-bucket.ts';
import { bucketSpan } from '../../widgets/results/buckets.ts';
import type { NoteDraft } from './NoteForm.tsx';

/** A new note starts with the days and the series of the mark that was picked, or else with the chart's day nearest to today. */
export function noteFromMark(
  mark: Filter | undefined,
  chart: SummaryResult | undefined,
  clock: Clock,
): NoteDraft {
  const spans = (chart?.marks ?? []).flatMap(({ key }) =>
    typeof key === 'string' && chart?.unit ? bucketSpan(key, chart.unit, clock) : [],
  );
  const nearest = Math.max(
    Math.min(clock.now, (spans.at(-1)?.end ?? Infinity) - 1),
    spans[0]?.start ?? -Infinity,
  );
  const note: NoteDraft = { from: dayOf(nearest, clock.timeZone) };
  for (const condition of mark ? conditionsOf(mark) : []) {
    const span = condition.op === 'within' && resolveRange(condition.range, clock);
    if (span) {
      const [from, to] = [dayOf(span.start, clock.timeZone), dayOf(span.end - 1, clock.timeZone)];
      Object.assign(note, { from, to: to === from ? undefined : to });
    } else if (condition.op === 'is' && typeof condition.value === 'string') {
      note.series = { column: condition.column, value: condition.value };
    }
  }
  return note;
}
