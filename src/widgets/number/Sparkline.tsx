import type { ReactNode } from 'react';
import styles from './View.module.css';

const SIZE = 100;

/** The height spans at least this share of the peak, so that a slight wobble looks slight. */
const LEAST_SPAN = 0.3;

/** Stretches to its box. A null breaks the line. */
export function Sparkline({ values }: { values: (number | null)[] }): ReactNode {
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const span = Math.max(high - low, LEAST_SPAN * Math.abs(high));
  const runs: [x: number, y: number][][] = [[]];
  for (const [index, value] of values.entries()) {
    if (value === null) runs.push([]);
    else
      runs
        .at(-1)
        ?.push([
          (SIZE * index) / (values.length - 1),
          high === low ? SIZE / 2 : (0.8 * SIZE * (high - value)) / span,
        ]);
  }

  const drawn = runs.filter((run) => run.length > 0);
  const trace = (run: [number, number][]): string =>
    `M${run.map((point) => point.map((it) => it.toFixed(1)).join(' ')).join('L')}h0`;
  return (
    <svg
      className={styles.sparkline}
      viewBox={`0 0 ${SIZE} ${SIZE}`}
      preserveAspectRatio="none"
      aria-hidden
    >
      <path
        className={styles.under}
        d={drawn.map((run) => `${trace(run)}V${SIZE}H${run[0]?.[0]}Z`).join('')}
      />
      <path className={styles.line} d={drawn.map(trace).join('')} />
    </svg>
  );
}
