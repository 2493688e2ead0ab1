import type { Filter } from '../../model/filter.ts';
import type { ChosenMark } from '../contract.ts';
import { findSelected } from '../results/groups.ts';
import type { Plot } from '../results/plot.ts';

export const DIMMED = 0.25;

/** The indexes of the selected series and point, either of which may be -1. */
export function findChosen(
  { series, points }: Plot,
  selected: Filter | undefined,
): [series: number, point: number] {
  const parts = selected && 'all' in selected ? [selected, ...selected.all] : [selected];
  const among = (items: readonly { mark?: ChosenMark }[]): number =>
    Math.max(...parts.map((part) => findSelected(items, part)));
  return [among(series), among(points)];
}

/** How opaque a point of a series is, given what is selected. Leave `point` out for a whole line. */
export function opacities(
  plot: Plot,
  selected: Filter | undefined,
): (series: number, point?: number) => number {
  const [chosenSeries, chosenPoint] = findChosen(plot, selected);
  return (series, point = chosenPoint) => {
    const passedOver =
      (chosenSeries >= 0 && series !== chosenSeries) || (chosenPoint >= 0 && point !== chosenPoint);
    return passedOver ? DIMMED : 1;
  };
}

/** What a screen reader announces on reaching the chart. */
export function plotName({ series, second = [], points }: Plot): string {
  const names = [...series, ...second].map((it) => it.label).join(', ');
  return `${names}, from ${points[0]?.label} to ${points.at(-1)?.label}. Arrow keys step through the values.`;
}
