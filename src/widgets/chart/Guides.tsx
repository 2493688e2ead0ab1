// Lines that a chart is read against.
import { type ReactNode, useId } from 'react';
import {
  DefaultZIndexes,
  usePlotArea,
  useXAxisScale,
  useXAxisTicks,
  useYAxisTicks,
  ZIndexLayer,
} from 'recharts';
import type { Plot } from '../results/plot.ts';
import styles from './chart.module.css';
import { pathOf } from './placement.ts';
import { useCanvas, type Drawn } from './use-canvas.ts';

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

/** Keeps its children within the plot, where the axis has bounds that they may pass. */
export function Clipped({ plot, children }: { plot: Plot; children: ReactNode }): ReactNode {
  const [area, id] = [usePlotArea(), useId()];
  const { min, max } = plot.bounds;
  if (!area || (min ?? max) === undefined) return children;
  return (
    <g clipPath={`url(#${id})`}>
      <clipPath id={id}>
        <rect x={area.x - 4} y={area.y - 1} width={area.width + 8} height={area.height + 2} />
      </clipPath>
      {children}
    </g>
  );
}

/** The earlier period, the goal and the reference lines. */
export function GuideLines(drawn: Drawn): ReactNode {
  const canvas = useCanvas(drawn);
  if (!canvas) return null;
  const {
    plot,
    box: { em },
  } = drawn;
  const isByPoint = plot.goal?.value === undefined;
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.line}>
      <Clipped plot={plot}>
        {plot.earlier && (
          <path className={styles.earlier} d={pathOf(canvas.earlier)} strokeWidth={0.12 * em} />
        )}
        {plot.references.length > 0 && (
          <path
            className={styles.reference}
            d={pathOf(canvas.references)}
            strokeWidth={0.12 * em}
            strokeDasharray={`0 ${0.28 * em}`}
          />
        )}
        {plot.goal && (
          <path
            d={pathOf(canvas.goal)}
            fill="none"
            stroke={isByPoint ? 'var(--text)' : 'var(--text-faint)'}
            strokeWidth={(isByPoint ? 0.14 : 0.1) * em}
            strokeDasharray={isByPoint ? undefined : `${0.35 * em} ${0.3 * em}`}
            pointerEvents="none"
          />
        )}
      </Clipped>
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
