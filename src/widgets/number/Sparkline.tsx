import type { ReactNode } from 'react';
import type { TimeUnit } from '../../model/calendar.ts';
import type { Mark } from '../../model/result.ts';
import { partialStrokes, pathOf, strokesOf, type Spot } from '../chart/placement.ts';
import { asNumber } from '../labels/format-value.ts';
import { shortfallNote } from '../labels/shortfall.ts';
import styles from './View.module.css';

const SIZE = 100;

/** The height spans at least this share of the peak, so that a slight wobble looks slight. */
const LEAST_SPAN = 0.3;

/** Stretches to its box. A blank breaks the line, and a partial period is dashed. */
export function Sparkline({ marks, unit }: { marks: Mark[]; unit?: TimeUnit }): ReactNode {
  const values = marks.map((mark) => asNumber(mark.values[0]));
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const span = Math.max(high - low, LEAST_SPAN * Math.abs(high));
  const spots = values.map((value, index): Spot | undefined =>
    value === null
      ? undefined
      : [
          (SIZE * index) / (values.length - 1),
          high === low ? SIZE / 2 : (0.8 * SIZE * (high - value)) / span,
        ],
  );
  const { whole, dashed } = partialStrokes(spots, (index) => marks[index]!.partial !== undefined);
  const runs = strokesOf(whole);
  const partial = marks.filter((mark, index) => mark.partial && spots[index]);

  return (
    <>
      <div className={styles.sparkline}>
        <svg viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" aria-hidden>
          <path
            className={styles.under}
            d={runs.map((run) => `${pathOf([run])}V${SIZE}H${run[0]![0]}Z`).join('')}
          />
          <path className={styles.line} d={pathOf(runs)} />
          {partial.length > 0 && <path className={styles.line} d={pathOf(dashed)} data-partial />}
        </svg>
      </div>
      {partial.length > 0 && (
        <small
          className={styles.partial}
          data-first={partial.at(-1)!.key === marks[0]!.key}
          title={shortfallNote(partial, unit)}
        >
          part {unit}
        </small>
      )}
    </>
  );
}
