import type { ReactNode } from 'react';
import { DefaultZIndexes, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import { formatShort } from '../labels/format-value.ts';
import { sumOf, type Plot, type Point } from '../results/plot.ts';
import type { Box } from '../parts/Measured.tsx';
import { clampCentre } from './axis-props.tsx';
import styles from './chart.module.css';
import { widestLabel } from './text.ts';

interface TrendMarksProps {
  plot: Plot;
  box: Box;
  /** Points that show their value, besides the latest. */
  labelled: Point[];
}

/** Dots where a line alone would not show a point, and values when there is one outline to label. */
export function TrendMarks({ plot, box, labelled }: TrendMarksProps): ReactNode {
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];
  const { points, series, stacked, display } = plot;
  const x = (point: Point): number => xScale?.(point.at) ?? 0;
  const y = (value: number | null | undefined): number => yScale?.(value ?? 0) ?? 0;
  const hasValue = (point: Point): boolean => sumOf(point.values) !== null;
  const latest = points.findLast(hasValue);
  if (!latest || !xScale || !yScale) return null;

  const dots = series.map(({ id, colour }, line) => {
    const isBlank = (index: number): boolean =>
      (stacked ? sumOf(points[index]?.values ?? []) : points[index]?.values[line]) == null;
    const dotted = points.filter(
      (point, index) =>
        point.values[line] !== null &&
        (point === latest || (isBlank(index - 1) && isBlank(index + 1))),
    );
    const height = ({ values }: Point): number =>
      y(stacked ? sumOf(values.slice(0, line + 1)) : values[line]);
    const path = dotted.map((point) => `M${x(point)} ${height(point)}h0`).join('');
    return (
      <path key={id} d={path} stroke={colour} strokeWidth={0.45 * box.em} strokeLinecap="round" />
    );
  });

  const text = (point: Point): string => formatShort(sumOf(point.values) ?? 0, display);
  const clearOfLatest = (point: Point): boolean =>
    x(latest) - x(point) > 1.7 * widestLabel([text(point), text(latest)], box.em);
  const valued =
    series.length === 1 || stacked
      ? [...labelled.slice(1).filter(hasValue).filter(clearOfLatest), latest]
      : [];

  /** In a dip, a value above its point would cover the line. */
  function fitsBelow(point: Point): boolean {
    const index = points.indexOf(point);
    const height = y(sumOf(point.values));
    const neighbours = [points[index - 1], points[index + 1]]
      .filter((it) => it !== undefined)
      .filter(hasValue);
    const inDip = neighbours.length > 0 && neighbours.every((it) => y(sumOf(it.values)) < height);
    return inDip && !stacked && box.height - height > 3.2 * box.em;
  }

  /** A stack has no room below, so its latest value rises over a slightly higher neighbour. */
  function topAround(point: Point): number {
    const own = y(sumOf(point.values));
    if (!stacked || point !== latest) return own;
    const before = y(sumOf(points[points.indexOf(point) - 1]?.values ?? []));
    return own - before < 1.5 * box.em ? Math.min(own, before) : own;
  }

  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      <g>
        {dots}
        {valued.map((point) => (
          <text
            key={point.at}
            className={styles.value}
            x={clampCentre(x(point), text(point), box)}
            y={topAround(point)}
            dy={fitsBelow(point) ? '1.35em' : '-0.65em'}
            textAnchor="middle"
          >
            {text(point)}
          </text>
        ))}
      </g>
    </ZIndexLayer>
  );
}
