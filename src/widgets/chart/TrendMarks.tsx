import type { ReactNode } from 'react';
import { DefaultZIndexes, ZIndexLayer } from 'recharts';
import { formatShort } from '../labels/format-value.ts';
import { latestPoint, sumOf, type Point } from '../results/plot.ts';
import { Clipped } from './Guides.tsx';
import { Line } from './Line.tsx';
import { strokesOf, type Label, type Spot } from './placement.ts';
import { labelSize } from './text.ts';
import { useCanvas, type Drawn } from './use-canvas.ts';
import { ValueLabels } from './ValueLabels.tsx';

interface TrendMarksProps extends Drawn {
  /** Points that show their value, besides the latest. */
  labelled: Point[];
  /** Whether lines are drawn across gaps. */
  connects: boolean;
  opacity: (series: number) => number;
}

/** What a line alone would not show, and values when there is one outline to label. */
export function TrendMarks({ labelled, connects, opacity, ...drawn }: TrendMarksProps): ReactNode {
  const canvas = useCanvas(drawn);
  const {
    plot,
    axes,
    box: { em },
  } = drawn;
  const { series, stacked, display } = plot;
  const points = plot.points.filter(({ isDayOff }) => !isDayOff);
  const latest = latestPoint(plot);
  if (!latest || !canvas) return null;

  const lines = series.map((_, line) =>
    points.map((point) => {
      const { values } = point;
      const value = stacked ? sumOf(values.slice(0, line + 1)) : values[line];
      return value == null ? undefined : canvas.spotOf(point, canvas.heightOf(value));
    }),
  );

  function labelOf(point: Point): Label[] {
    const value = sumOf(point.values);
    const [low, high] = axes.first.domain;
    if (value === null || value < low || value > high) return [];
    const text = formatShort(value, display);
    const size = labelSize(text, em);
    const [x, y] = canvas!.spotOf(point, canvas!.heightOf(value));
    // Below a stack's outline is the stack.
    const rises = stacked ? [-0.8, -1.2, -1.7, -2.4] : [-0.8, 0.95, -1.7, 1.7, -2.4, 2.4];
    const spots = rises.flatMap((rise) =>
      [0, -0.5, 0.5].map((shift): Spot => [x + shift * size[0], y + rise * em]),
    );
    const above = spots.filter((_, index) => index % 3 === 0).slice(0, stacked ? 1 : 2);
    return [{ text, size, spots: [...above, ...spots], isMuted: point.isPartial || undefined }];
  }
  const last = points.findLast(({ values }) => sumOf(values) !== null)!;
  const valued =
    series.length === 1 || stacked ? new Set([latest, last, ...labelled.slice(1)]) : [];
  const outlines = lines.flatMap((spots) => strokesOf(connects ? spots.filter(Boolean) : spots));

  return (
    <>
      <ZIndexLayer zIndex={DefaultZIndexes.scatter}>
        <Clipped plot={plot}>
          {series.map(({ id, colour }, line) => (
            <Line
              key={id}
              {...{ points, colour, em }}
              spots={lines[line]!}
              isDotted={(point) => point === latest}
              opacity={opacity(line)}
            />
          ))}
        </Clipped>
      </ZIndexLayer>
      <ValueLabels
        labels={[...[...valued].flatMap(labelOf), ...canvas.names]}
        strokes={[...outlines, ...canvas.guides]}
        frame={canvas.frame}
      />
    </>
  );
}
