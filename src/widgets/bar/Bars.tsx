import type { ReactNode } from 'react';
import { DefaultZIndexes, usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import type { Filter } from '../../model/filter.ts';
import styles from '../chart/chart.module.css';
import { opacities } from '../chart/plot-style.ts';
import { widestLabel } from '../chart/text.ts';
import { OTHER_COLOUR } from '../logic/colours.ts';
import { formatShort } from '../logic/format-value.ts';
import { sumOf, type Plot } from '../logic/series.ts';
import { layOutBars, type BarSpan } from './layout.ts';

interface BarsProps {
  plot: Plot;
  horizontal: boolean;
  em: number;
  selected?: Filter;
}

/** Plain rectangles on the chart's scales: Recharts' own bars are too slow by the thousand. */
export function Bars({ plot, horizontal, em, selected }: BarsProps): ReactNode {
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
  const labelsFit =
    pitch >=
    (horizontal
      ? 0.9 * em
      : widestLabel(
          labels.map((it) => it.text),
          em,
        ));

  return (
    <ZIndexLayer zIndex={DefaultZIndexes.bar}>
      <g>
        {bars.map((bar) => (
          <rect
            key={`${bar.point}/${bar.series}`}
            {...rectangle(bar)}
            rx={Math.min(bar.thickness / 5, (stacked ? 0.08 : 0.22) * em)}
            fill={
              series.length === 1 && points[bar.point]?.other
                ? OTHER_COLOUR
                : series[bar.series]?.colour
            }
            opacity={opacity(bar.series, bar.point)}
          />
        ))}
        {labelsFit &&
          labels.map(({ bar, text }) => {
            const { x, y, width, height } = rectangle(bar);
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
