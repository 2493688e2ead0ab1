import type { Plot } from '../results/plot.ts';

/** Of each group's band; the rest is the space between groups. */
const FILLED = 0.72;

export interface BarSpan {
  point: number;
  series: number;
  /** In pixels along the axis of groups. */
  offset: number;
  thickness: number;
  /** In values. Negative parts of a stack grow away from the positive ones. */
  from: number;
  to: number;
  /** The highest bar of its stack, which carries the total. */
  outermost: boolean;
}

/** `pitch` is the room that each bar's label has. */
export function layOutBars(
  { points, series, stacked, isBinned }: Plot,
  length: number,
  maxThickness: number,
): { bars: BarSpan[]; pitch: number } {
  const band = length / points.length;
  const lanes = stacked ? 1 : series.length;
  // Bins lie edge to edge on a scale, and so do their bars.
  const lane = isBinned ? (band * 0.95) / lanes : Math.min((band * FILLED) / lanes, maxThickness);
  const thickness = lanes > 1 ? lane * 0.9 : lane;

  const bars = points.flatMap(({ values }, point) => {
    const start = band * point + (band - lane * lanes + lane - thickness) / 2;
    const highest = values.findLastIndex((value) => value !== null && value >= 0);
    const outermost = highest >= 0 ? highest : values.findIndex((value) => value !== null);
    const reached = { up: 0, down: 0 };
    return values.flatMap((value, index) => {
      if (value === null) return [];
      const side = value < 0 ? 'down' : 'up';
      const from = stacked ? reached[side] : 0;
      reached[side] = from + value;
      return {
        point,
        series: index,
        offset: start + (stacked ? 0 : lane * index),
        thickness,
        from,
        to: from + value,
        outermost: index === outermost,
      };
    });
  });
  return { bars, pitch: lanes > 1 ? lane : band };
}
