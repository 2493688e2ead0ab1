import type { ReactNode } from 'react';
import { DefaultZIndexes, usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';

import styles from '../chart/chart.module.css';
import { opacities } from '../chart/plot-style.ts';
import { widestLabel } from '../chart/text.ts';
import type { ViewProps } from '../contract.ts';
import { OTHER_COLOUR } from '../results/colours.ts';
import { formatShort } from '../labels/format-value.ts';
import { sumOf, type Plot } from '../results/plot.ts';
import { layOutBars, type BarSpan } from './layout.ts';

/** Labels shrink this far to fit their bars. */
const SMALLEST_LABEL = 0.8;

interface BarsProps extends Pick<ViewProps, 'mode' | 'selected'> {
  plot: Plot;
  horizontal: boolean;
  em: number;
}

/** Plain rectangles on the chart's scales: Recharts' own bars are too slow by the thousand. */
export function Bars({ plot, horizontal, em, mode, selected }: BarsProps): ReactNode {
  const area = usePlotArea();
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];
  const scale = horizontal ? xScale : yScale;
  if (!area || !scale) return null;

  const { points, series, stacked, display } = plot;
  const [origin, length] = horizontal ? [area.y, area.height] : [area.x, area.width];
  const { bars, pitch } = layOutBars(plot, length, (horizontal ? 1.7 : 4.5) * em);
  const opacity = opacities(plot, selected);

  function rectangle({
    offset,
    thickness,
    from,
    to,
  }: BarSpan): Record<'x' | 'y' | 'width' | 'height', number> {
    const [a, b] = [scale?.(from) ?? 0, scale?.(to) ?? 0];
    // A hairline for zero tells it from a gap.
    const [start, size] = [Math.min(a, b), Math.max(Math.abs(a - b), stacked ? 0 : 0.08 * em)];
    return horizontal
      ? { x: start, y: origin + offset, width: size, height: thickness }
      : { x: origin + offset, y: start, width: thickness, height: size };
  }

  const outermost = (bar: BarSpan): boolean => !stacked || bar.outermost;
  const labels = bars.filter(outermost).map((bar) => {
    const value = stacked ? (sumOf(points[bar.point]?.values ?? []) ?? 0) : bar.to;
    return { bar, text: formatShort(value, series[bar.series]?.display ?? display) };
  });
  const needed = horizontal
    ? em
    : widestLabel(
        labels.map((it) => it.text),
        em,
      ) +
      0.2 * em;
  const labelScale = Math.min(Math.max(pitch / needed, SMALLEST_LABEL), 1);
  const step = Math.ceil((needed * SMALLEST_LABEL) / pitch);
  // Where not all fit, the app has its tooltip; the wall labels some, counting back from the last.
  const shown = labels.filter(
    (_, index) => step <= 1 || (mode === 'wall' && (labels.length - 1 - index) % step === 0),
  );

  return (
    <ZIndexLayer zIndex={DefaultZIndexes.bar}>
      <g fontSize={`${labelScale}em`}>
        {bars.map((bar) => (
          <rect
            key={`${bar.point}/${bar.series}`}
            {...rectangle(bar)}
            data-series={bar.series}
            rx={Math.min(bar.thickness / 5, (stacked ? 0.08 : 0.22) * em)}
            fill={
              series.length === 1 && points[bar.point]?.other
                ? OTHER_COLOUR
                : series[bar.series]?.colour
            }
            opacity={opacity(bar.series, bar.point)}
          />
        ))}
        {shown.map(({ bar, text }) => {
          // A label stands beyond a goal that would otherwise strike it through.
          const { goal = bar.to } = points[bar.point]!;
          const gap = Math.abs(scale(goal)! - scale(bar.to)!);
          const isInTheWay = goal > bar.to && gap < (horizontal ? 4 : 1.6) * em;
          const { x, y, width, height } = rectangle(isInTheWay ? { ...bar, to: goal } : bar);
          const place = horizontal
            ? { x: x + width, y: y + height / 2, dx: '0.45em', dy: '0.35em' }
            : { x: x + width / 2, y, dy: '-0.45em', textAnchor: 'middle' as const };
          return (
            <text key={`${bar.point}/${bar.series}`} className={styles.value} {...place}>
              {text}
            </text>
          );
        })}
      </g>
    </ZIndexLayer>
  );
}
