import { dequal } from 'dequal';
import type { Widget } from '../../model/board.ts';
import type { Calendar } from '../../model/calendar.ts';
import { allOf } from '../../model/filter.ts';
import type { Metric } from '../../model/metric.ts';
import type { Measure } from '../../model/query.ts';
import { presentPeriod } from '../../model/quotas.ts';
import type { ConfigPatch } from '../../widgets/contract.ts';
import { measuresIn } from '../../widgets/metrics/in-widgets.ts';
import { COUNT } from '../../widgets/questions/measure.ts';
import { readConfig } from '../../widgets/read-config.ts';

type Settings = Pick<Metric, 'filter' | 'dateColumn' | 'range' | 'format' | 'direction'> & {
  goal?: number;
  cumulative?: boolean;
  measures?: Measure[];
};

export interface MetricFromWidget {
  draft: Partial<Metric>;
  /** Puts the metric in the measure's place. Nothing if someone has changed that meanwhile. */
  patchFor: (widget: Pick<Widget, 'kind' | 'config'>, id: string) => ConfigPatch | undefined;
}

/** A widget's only measure takes the widget's rows, dates and goal with it. */
export function metricFromWidget(
  widget: Pick<Widget, 'kind' | 'config'>,
  place: number,
  calendar: Calendar,
): MetricFromWidget {
  const measures = measuresIn(widget);
  const { filter, label, format, ...calculation } = measures[place] ?? COUNT;
  const config: Settings = measures.length === 1 ? (readConfig(widget).widget?.config ?? {}) : {};
  const { goal, range } = config;
  // On a chart that is no running total, a goal is a level for each mark.
  const isForPeriod =
    goal !== undefined &&
    range &&
    'unit' in range &&
    config.cumulative !== false &&
    (range.kind === 'this-fiscal' || dequal(range, presentPeriod(range.unit, calendar)));
  const moved = {
    filter: config.filter,
    dateColumn: config.dateColumn,
    range,
    format: config.format,
    direction: widget.config.direction ? config.direction : undefined,
    goal: isForPeriod ? goal : undefined,
  };

  return {
    draft: {
      name: label,
      measure: calculation,
      filter: filter && moved.filter ? allOf(moved.filter, filter) : (filter ?? moved.filter),
      dateColumn: moved.dateColumn,
      range,
      format: moved.format ?? format,
      direction: moved.direction,
      target: isForPeriod ? { value: goal, per: range.unit } : undefined,
    },
    patchFor(present, id) {
      if (!dequal(measuresIn(present)[place], measures[place])) return undefined;
      const now: Settings = readConfig(present).widget?.config ?? {};
      const cleared = Object.entries(moved).filter(
        ([key, value]) => value !== undefined && dequal(now[key as keyof Settings], value),
      );
      const measure: Measure = { op: 'metric', id };
      return {
        ...Object.fromEntries(cleared.map(([key]) => [key, null])),
        ...(now.measures ? { measures: now.measures.with(place, measure) } : { measure }),
      };
    },
  };
}
