// Lines that a chart is read against.
import type { ReactNode } from 'react';
import {
  DefaultZIndexes,
  usePlotArea,
  useXAxisScale,
  useXAxisTicks,
  useYAxisScale,
  useYAxisTicks,
  ZIndexLayer,
} from 'recharts';
import type { Plot, Point } from '../results/plot.ts';
import styles from './chart.module.css';

interface GridProps {
  em: number;
  /** The axes whose ticks get a line. */
  axes: 'x' | 'y' | 'both';
}

export function Grid({ em, axes }: GridProps): ReactNode {
  const [area, xTicks, yTicks] = [usePlotArea(), useXAxisTicks(), useYAxisTicks()];
  if (!area) return null;
  const upright = axes === 'y' ? [] : (xTicks ?? []);
  const level = axes === 'x' ? [] : (yTicks ?? []);
  const lines = [
    ...upright.map(({ coordinate }) => `M${coordinate} ${area.y}v${area.height}`),
    ...level.map(({ coordinate }) => `M${area.x} ${coordinate}h${area.width}`),
  ];
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.grid}>
      <path
        d={lines.join('')}
        stroke="var(--chart-grid)"
        strokeWidth={Math.max(1, Math.round(em / 14))}
      />
    </ZIndexLayer>
  );
}

interface GoalLineProps {
  plot: Plot;
  em: number;
  /** The points run down the chart instead of across it. */
  horizontal?: boolean;
}

/** A goal crosses the whole plot. A pace runs through each point's share of it, and a target marks each point. */
export function GoalLine({ plot: { goal, points }, em, horizontal }: GoalLineProps): ReactNode {
  const [area, xScale, yScale] = [usePlotArea(), useXAxisScale(), useYAxisScale()];
  if (!goal || !area || !xScale || !yScale) return null;
  const [placeOf, heightOf] = horizontal ? [yScale, xScale] : [xScale, yScale];
  const ends = horizontal ? [area.y, area.y + area.height] : [area.x, area.x + area.width];
  const aimed = points.filter((point) => point.goal != null);
  const middleOf = ({ at }: Point): number => placeOf(at, { position: 'middle' }) ?? 0;
  const reach = Math.min((0.45 * (ends[1]! - ends[0]!)) / points.length, 3 * em);
  const within = (place: number): number => Math.min(Math.max(place, ends[0]!), ends[1]!);
  const isByPoint = goal.value === undefined;
  const strokes = isByPoint
    ? aimed.map((it) => [-reach, reach].map((by) => [within(middleOf(it) + by), heightOf(it.goal)]))
    : [
        goal.sloping
          ? aimed.map((point) => [middleOf(point), heightOf(point.goal)])
          : ends.map((end) => [end, heightOf(goal.value)]),
      ];

  return (
    <ZIndexLayer zIndex={DefaultZIndexes.line}>
      <path
        d={strokes
          .map(
            (corners) => `M${corners.map((it) => (horizontal ? it.toReversed() : it)).join(' ')}`,
          )
          .join('')}
        fill="none"
        stroke={isByPoint ? 'var(--text)' : 'var(--text-faint)'}
        strokeWidth={(isByPoint ? 0.14 : 0.1) * em}
        strokeDasharray={isByPoint ? undefined : `${0.35 * em} ${0.3 * em}`}
        pointerEvents="none"
      />
    </ZIndexLayer>
  );
}

/** The earlier period. It breaks where that has no value, and a value on its own is a dot. */
export function EarlierLine({
  plot: { earlier, points },
  em,
  horizontal,
}: GoalLineProps): ReactNode {
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];
  if (!earlier || !xScale || !yScale) return null;
  const middle = { position: 'middle' } as const;
  const steps = points.map(({ at, previous }, index) => {
    if (previous == null) return '';
    const [x, y] = horizontal ? [previous, at] : [at, previous];
    return `${points[index - 1]?.previous == null ? 'M' : 'L'}${xScale(x, middle)} ${yScale(y, middle)}h0`;
  });
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.line}>
      <path className={styles.earlier} d={steps.join('')} strokeWidth={0.12 * em} />
    </ZIndexLayer>
  );
}

export function ChosenLine({ at, em }: { at: number; em: number }): ReactNode {
  const [area, x] = [usePlotArea(), useXAxisScale()?.(at)];
  if (!area || x === undefined) return null;
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.line}>
      <path
        d={`M${x} ${area.y}v${area.height}`}
        stroke="var(--text-muted)"
        strokeWidth={0.1 * em}
      />
    </ZIndexLayer>
  );
}
