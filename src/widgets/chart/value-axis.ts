import { stepFormatter } from '../labels/format-bin.ts';
import type { Display } from '../questions/measure.ts';
import { type Plot, type Series, sumOf } from '../results/plot.ts';

const DURATION_STEPS = [
  5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400,
];

export interface ValueAxis {
  domain: [number, number];
  ticks: number[];
  format: (value: number) => string;
}

function roundStep(rough: number, whole: boolean, display: Display): number {
  if (display.format?.style === 'duration' && rough > 2) {
    return (
      DURATION_STEPS.find((step) => step >= rough) ??
      86_400 * roundStep(rough / 86_400, true, { type: 'number' })
    );
  }
  const power = 10 ** Math.floor(Math.log10(rough));
  const steps = [1, 2, 2.5, 5, 10].map((factor) => factor * power);
  return steps.find((step) => step >= rough && (!whole || Number.isInteger(step))) ?? 1;
}

/** Round ticks that span the values in at most about `intervals` steps. */
export function valueAxis(
  values: readonly number[],
  intervals: number,
  display: Display,
  { min, max }: Plot['bounds'] = {},
): ValueAxis {
  let [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  if (high - low <= Math.abs(high) * 1e-9)
    [low, high] = [Math.min(low, 0), high === 0 ? 1 : Math.max(high, 0)];
  [low, high] = [min ?? low, max ?? high];
  // One bound may lie beyond all the values.
  const room = Math.abs(min ?? high) || 1;
  if (low >= high) [low, high] = min === undefined ? [high - room, high] : [low, low + room];

  const step = roundStep(
    (high - low) / Math.max(intervals, 2),
    [...values, low, high].every(Number.isInteger),
    display,
  );
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  ).filter((tick) => tick >= (min ?? tick) && tick <= (max ?? tick));

  return {
    domain: [min ?? ticks[0] ?? low, max ?? ticks.at(-1) ?? high],
    ticks,
    format: stepFormatter(ticks, step, display),
  };
}

/** Every height that the plot reaches, with the lines that it is read against. */
function plotExtent({ points, stacked, goal, references }: Plot): number[] {
  const heights = points.flatMap(({ values }) =>
    stacked
      ? [sumOf(values.filter((it) => Number(it) > 0)), sumOf(values.filter((it) => Number(it) < 0))]
      : values,
  );
  return [
    ...heights,
    ...points.flatMap((it) => [it.previous, it.goal]),
    goal?.value,
    ...references.map(({ value }) => value),
  ].filter((value) => typeof value === 'number');
}

export interface PlotAxes {
  first: ValueAxis;
  second?: ValueAxis;
}

/** What `isFilled` is read by its height, and so starts at zero whatever it measures. */
export function plotAxes(plot: Plot, intervals: number, isFilled: boolean): PlotAxes {
  const { points, series, second, display, bounds } = plot;
  const zeroFor = (all: Series[]): number[] => (all.every(({ addsUp }) => addsUp) ? [0] : []);
  const seconds = points.flatMap((it) => it.seconds ?? []).filter((it) => it !== null);
  return {
    first: valueAxis(
      [...plotExtent(plot), ...(isFilled ? [0] : zeroFor(series))],
      intervals,
      display,
      bounds,
    ),
    second: second && valueAxis([...seconds, ...zeroFor(second)], intervals, second[0]!.display),
  };
}

/** Says what bounds hide or exaggerate. */
export function boundsNote(plot: Plot, hasBars: boolean): string | false {
  const { min = -Infinity, max = Infinity } = plot.bounds;
  if (plotExtent(plot).some((value) => value < min || value > max))
    return 'Some values lie beyond the axis';
  return hasBars && min > 0 && 'The axis does not start at zero';
}
