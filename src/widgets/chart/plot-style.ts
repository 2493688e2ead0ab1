import type { Filter } from '../../model/filter.ts';
import { findSelected } from '../results/groups.ts';
import type { Plot } from '../results/plot.ts';

export const DIMMED = 0.25;

/** How opaque a point of a series is, given what is selected. Leave `point` out for a whole line. */
export function opacities(
  plot: Plot,
  selected: Filter | undefined,
): (series: number, point?: number) => number {
  const chosenSeries = findSelected(plot.series, selected);
  const chosenPoint = findSelected(plot.points, selected);
  return (series, point = chosenPoint) => {
    const passedOver =
      (chosenSeries >= 0 && series !== chosenSeries) || (chosenPoint >= 0 && point !== chosenPoint);
    return passedOver ? DIMMED : 1;
  };
}

export function goalStroke(em: number): {
  stroke: string;
  strokeWidth: number;
  strokeDasharray: string;
} {
  return {
    stroke: 'var(--text-faint)',
    strokeWidth: 0.1 * em,
    strokeDasharray: `${0.35 * em} ${0.3 * em}`,
  };
}

export function gridStroke(em: number): {
  stroke: string;
  strokeWidth: number;
  syncWithTicks: true;
} {
  return {
    stroke: 'var(--chart-grid)',
    strokeWidth: Math.max(1, Math.round(em / 14)),
    syncWithTicks: true,
  };
}

/** What a screen reader announces on reaching the chart. */
export function plotName({ series, points }: Plot): string {
  const names = series.map((it) => it.label).join(', ');
  return `${names}, from ${points[0]?.label} to ${points.at(-1)?.label}. Arrow keys step through the values.`;
}
