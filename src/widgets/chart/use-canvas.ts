import { usePlotArea, useXAxisScale, useYAxisScale } from 'recharts';
import type { Box } from '../parts/Measured.tsx';
import type { Plot, Point } from '../results/plot.ts';
import { type Label, type Rectangle, type Spot, type Stroke, strokesOf } from './placement.ts';
import { labelSize } from './text.ts';
import type { PlotAxes } from './value-axis.ts';

export interface Drawn {
  plot: Plot;
  axes: PlotAxes;
  box: Box;
  /** The points run down the chart instead of across it. */
  horizontal?: boolean;
}

/** Where a plot's parts lie, in pixels. */
export interface Canvas {
  area: { x: number; y: number; width: number; height: number };
  /** The room for value labels. */
  frame: Rectangle;
  /** Along the axis of values. */
  heightOf: (value: number) => number;
  /** The same for a value of the second axis. */
  secondHeightOf: (value: number) => number;
  spotOf: (point: Point, height: number) => Spot;
  /** A goal crosses the whole plot. A pace runs through each point's share of it, and a target marks each point. */
  goal: Stroke[];
  earlier: Stroke[];
  references: Stroke[];
  /** Their names, to be placed beside them if there is room. */
  names: Label[];
  /** For each series of the second axis, its spot at each point. */
  seconds: (Spot | undefined)[][];
  /** All of those lines. */
  guides: Stroke[];
}

export function useCanvas({ plot, axes, box, horizontal }: Drawn): Canvas | undefined {
  const [area, xScale, yScale] = [usePlotArea(), useXAxisScale(), useYAxisScale()];
  if (!area || !xScale || !yScale) return undefined;
  const { points, goal } = plot;
  const [placeScale, valueScale] = horizontal ? [yScale, xScale] : [xScale, yScale];
  const [start, length] = horizontal ? [area.y, area.height] : [area.x, area.width];
  const spot = (place: number, height: number): Spot =>
    horizontal ? [height, place] : [place, height];
  const middleOf = ({ at }: Point): number => placeScale(at, { position: 'middle' }) ?? 0;
  const heightOf = (value: number): number => valueScale(value) ?? 0;
  const [bottom, top] = axes.first.domain.map(heightOf) as Spot;
  const [least, most] = axes.second?.domain ?? [0, 1];
  const secondHeightOf = (value: number): number =>
    bottom + ((top - bottom) * (value - least)) / (most - least);

  const through = (
    pick: (point: Point) => number | null | undefined,
    scale = heightOf,
  ): (Spot | undefined)[] =>
    points.map((point) => {
      const value = pick(point);
      return value == null ? undefined : spot(middleOf(point), scale(value));
    });
  const level = (value: number, from = start, to = start + length): Stroke =>
    [Math.max(from, start), Math.min(to, start + length)].map((it) => spot(it, heightOf(value)));
  const reach = Math.min((0.45 * length) / points.length, 3 * box.em);
  const goalStrokes = (): Stroke[] => {
    if (goal?.value !== undefined)
      return goal.sloping
        ? [through((it) => it.goal).filter((it) => it !== undefined)]
        : [level(goal.value)];
    return points.flatMap((it) =>
      goal && it.goal != null ? [level(it.goal, middleOf(it) - reach, middleOf(it) + reach)] : [],
    );
  };
  const lines = {
    goal: goalStrokes().filter((stroke) => stroke.length > 0),
    earlier: plot.earlier ? strokesOf(through((it) => it.previous)) : [],
    references: plot.references.map(({ value }) => level(value)),
  };
  const seconds = (plot.second ?? []).map((_, index) =>
    through((it) => it.seconds?.[index], secondHeightOf),
  );
  const [low, high] = axes.first.domain;
  const names = plot.references.flatMap(({ value, label }): Label[] => {
    if (!label || horizontal || value < low || value > high) return [];
    const spots = [0, 1, 0.5, 0.25, 0.75].flatMap((along) =>
      [-0.7, 0.7].map((rise): Spot => [start + along * length, heightOf(value) + rise * box.em]),
    );
    return [{ text: label, size: labelSize(label, box.em), spots, isMuted: true }];
  });
  const right = axes.second && !horizontal ? area.x + area.width : box.width;
  return {
    area,
    frame: [
      [area.x, horizontal ? area.y - 0.2 * box.em : area.y - 1.3 * box.em],
      [right, area.y + area.height + (horizontal ? 0.2 * box.em : 0)],
    ],
    heightOf,
    secondHeightOf,
    spotOf: (point, height) => spot(middleOf(point), height),
    ...lines,
    names,
    seconds,
    guides: [
      ...Object.values(lines).flat(),
      ...seconds.flatMap((spots) =>
        strokesOf(horizontal ? spots.flatMap((it) => [it, undefined]) : spots),
      ),
    ],
  };
}
