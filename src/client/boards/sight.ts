// What a comment keeps of a board: its view, and the value that was on show.
import { dequal } from 'dequal';
import { NIL, v5 } from 'uuid';
import type { BoardView } from '../../model/board.ts';
import type { Calendar, Clock } from '../../model/calendar.ts';
import type { Sight } from '../../model/comment.ts';
import type { Filter } from '../../model/filter.ts';
import { resolveRange } from '../../model/period.ts';
import type { SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { isPartOfDay } from '../../model/timeline.ts';
import type { ChosenMark } from '../../widgets/contract.ts';
import type { FunnelConfig } from '../../widgets/funnel/spec.ts';
import { funnelOf } from '../../widgets/funnel/stages.ts';
import { dayOf } from '../../widgets/labels/format-bucket.ts';
import { valueFormatter } from '../../widgets/labels/format-value.ts';
import type { PivotConfig } from '../../widgets/pivot/spec.ts';
import { cellMark, pivotTable } from '../../widgets/pivot/table.ts';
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
): Pick<Sight, 'mark' | 'value' | 'cells' | 'measured' | 'periodStart'> & { exact?: string } {
  const result = summaryOf(drawing.results);
  const all = result ? shownIn(drawing, result, calendar) : [];
  const { mark: found, values = [] } = all.find((it) => dequal(it.mark?.filter, mark)) ?? {};
  const listed = values.slice(0, LISTED_VALUES);
  const written = (adjust: (display: Display) => Display): string | undefined =>
    listed
      .map(({ label, value, display }) => {
        const text = valueFormatter(adjust(display), [value], calendar.timeZone)(value);
        return values.length > 1 ? `${label} ${text}` : text;
      })
      .join(' · ') || undefined;
  return {
    mark: found,
    value: written((display) => display),
    exact: written(({ type, format }) => ({
      type,
      format: format && { ...format, compact: false, decimals: format.compact ? undefined : 4 },
    })),
    cells: listed.map(({ value = null }) => value),
    measured: whatIsMeasured(drawing),
    periodStart: result?.period?.start,
  };
}

/** The settings that make a value, and none of those that only dress it. */
function whatIsMeasured({ spec, config }: Drawing): Sight['measured'] {
  const { filter, cumulative, percentOf, passed } = config;
  const measures = spec
    .measures?.(config)
    .map(({ format: _format, label: _label, stored: _stored, ...rest }) => rest);
  return v5(JSON.stringify([measures, filter, cumulative || null, percentOf, passed || null]), NIL);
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

  if (kind === 'funnel') {
    const { stages, display } = funnelOf(
      { ...drawing, config: drawing.config as FunnelConfig, calendar },
      result,
    );
    return stages.map(({ mark, label, value }) => ({ mark, values: [{ label, value, display }] }));
  }
  if (kind === 'pivot') {
    const table = pivotTable(
      { ...drawing, config: drawing.config as PivotConfig, calendar },
      result,
    );
    return [...table.rows, ...(table.total ? [table.total] : [])].flatMap((row) =>
      table.columns.map((column, index) => ({
        mark: cellMark(row, column),
        values: [{ label: row.label, value: row.cells[index], display: table.display }],
      })),
    );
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

/** What has become of the value that a comment's author saw, unless it is the same. */
export function newsOf(seen: Sight, drawing: Drawing, calendar: Calendar): string | undefined {
  const now = valueSeen(drawing, seen.mark?.filter, calendar);
  if (now.measured !== (seen.measured ?? now.measured))
    return 'The widget now measures something else.';
  if (!seen.mark && now.periodStart !== seen.periodStart)
    return 'The widget has moved on to other dates.';
  if (now.value === undefined) return 'The widget no longer shows this.';
  if (seen.cells ? dequal(now.cells, seen.cells) : now.value === seen.value) return undefined;
  // A format may round the change away.
  return `Changed since: it is now ${now.value === seen.value ? now.exact : now.value}`;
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
