import { formatNumber } from '../../model/format.ts';
import { formatShort } from '../labels/format-value.ts';
import type { Display } from '../questions/measure.ts';
import { sumOf, type Plot } from '../results/plot.ts';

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

function decimalsOf(step: number): number {
  const [digits = '', exponent] = Number(step.toPrecision(6)).toExponential().split('e');
  return Math.min(Math.max(digits.replace('.', '').length - 1 - Number(exponent), 0), 20);
}

/** Round ticks that span the values in at most about `intervals` steps. */
export function valueAxis(
  values: readonly number[],
  intervals: number,
  display: Display,
): ValueAxis {
  let [low, high] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  if (high - low <= Math.abs(high) * 1e-9)
    [low, high] = [Math.min(low, 0), high === 0 ? 1 : Math.max(high, 0)];

  const step = roundStep(
    (high - low) / Math.max(intervals, 2),
    values.every(Number.isInteger),
    display,
  );
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );

  // Three digits cannot tell 1,001 from 1,002.
  const decimals = decimalsOf(display.format?.style === 'percent' ? step * 100 : step);
  const shortIsExact =
    ticks.every((tick) => Number(tick.toPrecision(3)) === tick) &&
    (display.format?.style !== 'percent' || decimals === 0);
  const exact = { style: 'plain' as const, ...display.format, compact: false, decimals };
  return {
    domain: [ticks[0] ?? 0, ticks.at(-1) ?? 1],
    ticks,
    format: (value) => (shortIsExact ? formatShort(value, display) : formatNumber(value, exact)),
  };
}

/** Every height that the plot reaches, its goal and its earlier period included. */
export function plotExtent({ points, stacked, goal }: Plot): number[] {
  const heights = points.flatMap(({ values }) =>
    stacked
      ? [sumOf(values.filter((it) => Number(it) > 0)), sumOf(values.filter((it) => Number(it) < 0))]
      : values,
  );
  return [...heights, ...points.flatMap((it) => [it.previous, it.goal]), goal?.value].filter(
    (value) => typeof value === 'number',
  );
}
