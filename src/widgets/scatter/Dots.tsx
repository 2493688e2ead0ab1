import { useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { DefaultZIndexes, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import { DIMMED } from '../chart/plot-style.ts';
import { Tip } from '../chart/Tip.tsx';
import type { ViewProps } from '../contract.ts';
import { findSelected } from '../results/groups.ts';
import type { Box } from '../parts/Measured.tsx';
import type { Cloud, Dot } from './cloud.ts';
import styles from './View.module.css';

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

interface DotsProps extends Pick<ViewProps, 'selected' | 'onChoose'> {
  cloud: Cloud;
  box: Box;
  interactive: boolean;
}

/** Draws on the chart's scales. A component for each of a thousand points would be too slow. */
export function Dots({ cloud, box, interactive, selected, onChoose }: DotsProps): ReactNode {
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];
  const [activeIndex, setActiveIndex] = useState(-1);
  const { dots, series, xColumn, yColumn } = cloud;
  const { width, height, em } = box;
  if (!xScale || !yScale) return null;

  const place = (dot: Dot): [number, number] => [xScale(dot.x) ?? 0, yScale(dot.y) ?? 0];
  const path = (some: Dot[]): string =>
    some
      .map(
        (dot) =>
          `M${place(dot)
            .map((it) => it.toFixed(1))
            .join(' ')}h0`,
      )
      .join('');
  const size = (dots.length > 200 ? 0.4 : 0.6) * em;
  const chosenSeries = findSelected(series, selected);
  const active = dots[activeIndex];

  function nearest({ clientX, clientY, currentTarget }: MouseEvent): number {
    const { left, top } = currentTarget.getBoundingClientRect();
    const distances = dots
      .map(place)
      .map(([x, y]) => Math.hypot(left + x - clientX, top + y - clientY));
    const least = Math.min(...distances);
    return least < 2 * em ? distances.indexOf(least) : -1;
  }

  function choose(event: MouseEvent): void {
    const byKeyboard = event.detail === 0;
    const dot = byKeyboard ? active : dots[nearest(event)];
    if (dot) onChoose?.(cloud.describe(dot).mark, event);
  }

  function step(event: KeyboardEvent): void {
    const by = STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    setActiveIndex(Math.min(Math.max(activeIndex + by, 0), dots.length - 1));
  }

  function tip(dot: Dot): ReactNode {
    const [x, y] = place(dot);
    const text = cloud.describe(dot);
    const across = x < width / 2 ? { left: x + em } : { right: width - x + em };
    const down = y < height / 2 ? { top: y } : { bottom: height - y };
    return (
      <div className={styles.tip} style={{ ...across, ...down }}>
        <Tip
          title={series[dot.series]?.label}
          lines={[
            { label: xColumn.name, value: text.x },
            { label: yColumn.name, value: text.y },
          ]}
        />
      </div>
    );
  }

  return (
    <ZIndexLayer zIndex={DefaultZIndexes.scatter}>
      <g strokeLinecap="round">
        {series.map(({ id, colour }, index) => (
          <path
            key={id}
            d={path(dots.filter((dot) => dot.series === index))}
            stroke={colour}
            strokeWidth={size}
            opacity={chosenSeries < 0 || chosenSeries === index ? 0.8 : DIMMED / 2}
          />
        ))}
        {active && <path d={path([active])} stroke="var(--text)" strokeWidth={size * 1.5} />}
        {interactive && (
          <foreignObject width={width} height={height}>
            <button
              type="button"
              className={styles.surface}
              aria-label={`${yColumn.name} against ${xColumn.name}. Arrow keys step through the points.`}
              onMouseMove={(event) => setActiveIndex(nearest(event))}
              onMouseLeave={() => setActiveIndex(-1)}
              onBlur={() => setActiveIndex(-1)}
              onKeyDown={step}
              onClick={choose}
            />
            {active && tip(active)}
          </foreignObject>
        )}
      </g>
    </ZIndexLayer>
  );
}
