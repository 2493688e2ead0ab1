import type { ReactNode } from 'react';
import type { Point } from '../results/plot.ts';
import styles from './chart.module.css';
import { partialStrokes, pathOf, strokesOf, type Spot } from './placement.ts';

interface LineProps {
  points: Point[];
  /** One for each point. */
  spots: (Spot | undefined)[];
  colour: string;
  em: number;
  /** Whether to draw its whole stretches too, where nothing else does. */
  isSolid?: boolean;
  /** Besides those that a line alone would not show. */
  isDotted: (point: Point) => boolean;
  opacity?: number;
}

/** A series' dots, and the dashed stretches and hollow dots of its partial periods. */
export function Line({
  points,
  spots,
  colour,
  em,
  isSolid,
  isDotted,
  opacity,
}: LineProps): ReactNode {
  const { whole, dashed } = partialStrokes(spots, (index) => points[index]!.isPartial);
  const partial = spots.flatMap((spot, index) => (spot && !whole[index] ? [[spot]] : []));
  const dots = whole.flatMap((spot, index) =>
    spot && (isDotted(points[index]!) || !(whole[index - 1] ?? whole[index + 1])) ? [[spot]] : [],
  );
  return (
    <g className={styles.line} stroke={colour} strokeWidth={0.15 * em} opacity={opacity}>
      {isSolid && <path d={pathOf(strokesOf(whole))} />}
      <path d={pathOf([...dots, ...partial])} strokeWidth={0.47 * em} />
      {partial.length > 0 && (
        <g data-partial>
          <path d={pathOf(dashed)} strokeDasharray={`${0.12 * em} ${0.34 * em}`} />
          <path d={pathOf(partial)} stroke="var(--surface)" strokeWidth={0.24 * em} />
        </g>
      )}
    </g>
  );
}
