// What a comment keeps of a board: its view, and the value that was on show.
import { dequal } from 'dequal';
import type { BoardView } from '../../model/board.ts';
import type { Calendar, Clock } from '../../model/calendar.ts';
import type { Sight } from '../../model/comment.ts';
import type { Filter } from '../../model/filter.ts';
import { resolveRange } from '../../model/period.ts';
import type { SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { isPartOfDay } from '../../model/timeline.ts';
import type { ChosenMark } from '../../widgets/contract.ts';
import { dayOf } from '../../widgets/labels/format-bucket.ts';
import { valueFormatter } from '../../widgets/labels/format-value.ts';
import { measureDisplay, nameMeasure, type Display } from '../../widgets/questions/measure.ts';
import type { SeriesConfig } from '../../widgets/questions/series-spec.ts';
import { nameMarks, summaryOf } from '../../widgets/results/groups.ts';
import { buildPlot, markAt } from '../../widgets/results/plot.ts';
import type { Drawing } from './widget-state.ts';

const LISTED_VALUES = 6;

interface Shown {
  mark?: ChosenMark;
  values: { label: string; value: Cell | undefined; display: Display }[];
}

/** The value of one mark, or else of a widget that shows only one. */
export function valueSeen(
  drawing: Drawing,
  mark: Filter | undefined,
  calendar: Calendar,
): Pick<Sight, 'mark' | 'value' | 'periodStart'> {
  const result = summaryOf(drawing.results);
  const all = result ? shownIn(drawing, result, calendar) : [];
  const { mark: found, values = [] } = all.find((it) => dequal(it.mark?.filter, mark)) ?? {};
  const texts = values.slice(0, LISTED_VALUES).map(({ label, value, display }) => {
    const text = valueFormatter(display, [value], calendar.timeZone)(value);
    return values.length > 1 ? `${label} ${text}` : text;
  });
  return { mark: found, value: texts.join(' · ') || undefined, periodStart: result?.period?.start };
}

function shownIn(drawing: Drawing, result: SummaryResult, calendar: Calendar): Shown[] {
  const { kind, spec, columns } = drawing;
  const config = drawing.config as SeriesConfig;
  if (kind === 'line' || kind === 'area' || kind === 'bar') {
    const data = { ...drawing, config, calendar };
    const { points, series } = buildPlot(data, result, kind === 'bar' ? 'even' : 'proportional');
    const ofPoints = points.flatMap((point) => {
      const values = series.map((it, index) => ({ ...it, value: point.values[index] }));
      const ofSeries = values.map((it) => ({ mark: markAt(point, it), values: [it] }));
      return [{ mark: point.mark, values }, ...ofSeries];
    });
    // A whole series can be picked in the legend, which shows no value.
    return [...ofPoints, ...series.flatMap(({ mark }) => (mark ? { mark, values: [] } : []))];
  }

  const valuesOf = (cells: Cell[]): Shown['values'] =>
    (spec.measures?.(config) ?? []).map((measure, index) => ({
      label: nameMeasure(measure, columns),
      value: cells[index],
      display: measureDisplay(measure, columns, config.format),
    }));
  if (!config.groupBy || kind === 'number' || kind === 'progress')
    return [{ values: valuesOf(result.totals) }];
  return nameMarks(result, config, columns, calendar).map(({ mark, values }) => ({
    mark,
    values: valuesOf(values),
  }));
}

/** Once "this month" has moved on, it gives way to the days that it stood for. */
export function viewSeen({ view, at }: Sight, clock: Clock): BoardView {
  const [then, now] = [at, clock.now].map(
    (time) => view.range && resolveRange(view.range, { ...clock, now: time }),
  );
  if (!then || then.start === now?.start || isPartOfDay(then.unit)) return view;
  const [from, to] = [dayOf(then.start, clock.timeZone), dayOf(then.end - 1, clock.timeZone)];
  return { ...view, range: { kind: 'between', from, to } };
}
