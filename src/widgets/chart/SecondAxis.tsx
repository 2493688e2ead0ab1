import type { ReactNode } from 'react';
import { DefaultZIndexes, ZIndexLayer } from 'recharts';
import styles from './chart.module.css';
import { Line } from './Line.tsx';
import { widestLabel } from './text.ts';
import { useCanvas, type Drawn } from './use-canvas.ts';
import type { PlotAxes } from './value-axis.ts';

/** With more points than this, a dot on each would hide the line. */
const MOST_DOTS = 16;

/** The room that it needs to the right of an upright plot. */
export function secondAxisWidth({ second }: PlotAxes, em: number): number {
  return second ? widestLabel(second.ticks.map(second.format), em) + 0.8 * em : 0;
}

/** The lines of a plot's second unit, and their ticks: on the right, or above bars that lie down. */
export function SecondAxis(drawn: Drawn): ReactNode {
  const canvas = useCanvas(drawn);
  const {
    plot: { points, second, ordered },
    axes,
    box: { em },
    horizontal,
  } = drawn;
  if (!canvas || !second || !axes.second) return null;
  const { area, secondHeightOf } = canvas;
  const { ticks, format } = axes.second;
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.line}>
      <g data-second-axis>
        {ticks.map((tick) => (
          <text
            key={tick}
            className={styles.tick}
            {...(horizontal
              ? { x: secondHeightOf(tick), y: area.y, dy: '-0.6em', textAnchor: 'middle' }
              : { x: area.x + area.width, y: secondHeightOf(tick), dx: '0.7em', dy: '0.35em' })}
          >
            {format(tick)}
          </text>
        ))}
        {second.map(({ id, colour }, index) => (
          <Line
            key={id}
            {...{ points, colour, em }}
            spots={canvas.seconds[index]!}
            isSolid={!horizontal}
            isDotted={() => horizontal || !ordered || points.length <= MOST_DOTS}
          />
        ))}
      </g>
    </ZIndexLayer>
  );
}
