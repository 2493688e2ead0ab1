import type { ReactNode } from 'react';
import type { Status } from '../../model/standing.ts';
import { textWidth } from '../chart/text.ts';
import styles from './View.module.css';

const RADIUS = 44;
const ARC = `M${-RADIUS} 0A${RADIUS} ${RADIUS} 0 0 1 ${RADIUS} 0`;

interface GaugeProps {
  /** In its middle. */
  text: string;
  label: string;
  /** These two are from 0 to 1. */
  filled: number;
  expected?: number;
  status?: Status;
}

/** Half a ring, from nothing on the left to the goal on the right. */
export function Gauge({ text, label, filled, expected, status }: GaugeProps): ReactNode {
  return (
    <div className={styles.gauge}>
      <svg viewBox="-53 -53 106 55" role="img" aria-label={`${text}. ${label}`}>
        <path d={ARC} stroke="var(--surface-active)" />
        <path
          d={ARC}
          className={styles.bar}
          data-status={status}
          stroke="currentColor"
          pathLength={1}
          strokeDasharray={`${filled} 1`}
        />
        {expected !== undefined && (
          <path
            d={`M${-RADIUS - 8} 0h16`}
            transform={`rotate(${180 * expected})`}
            stroke="var(--text)"
            strokeWidth={1.2}
          />
        )}
        <text y={-1} fontSize={Math.min(70 / textWidth(text), 22)}>
          {text}
        </text>
      </svg>
    </div>
  );
}
