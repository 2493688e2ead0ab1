import type { ReactNode } from 'react';
import { DefaultZIndexes, ZIndexLayer } from 'recharts';
import styles from './chart.module.css';
import { placeLabels, type Label, type Obstacles } from './placement.ts';

interface ValueLabelsProps extends Obstacles {
  labels: Label[];
  /** Of their usual size. */
  scale?: number;
}

export function ValueLabels({ labels, scale = 1, ...obstacles }: ValueLabelsProps): ReactNode {
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      <g fontSize={`${scale}em`} textAnchor="middle">
        {placeLabels(labels, obstacles).map(({ text, spot: [x, y], isMuted, isInside }, index) => (
          <text
            key={index}
            className={styles.value}
            data-muted={isMuted}
            data-inside={isInside || undefined}
            x={x}
            y={y}
            dy="0.35em"
          >
            {text}
          </text>
        ))}
      </g>
    </ZIndexLayer>
  );
}
