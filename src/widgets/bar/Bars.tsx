import type { ReactNode } from 'react';
import { DefaultZIndexes, ZIndexLayer } from 'recharts';
import type { Label, Rectangle, Spot } from '../chart/placement.ts';
import { opacities } from '../chart/plot-style.ts';
import { labelSize, widestLabel } from '../chart/text.ts';
import { useCanvas, type Drawn } from '../chart/use-canvas.ts';
import { ValueLabels } from '../chart/ValueLabels.tsx';
import type { ViewProps } from '../contract.ts';
import { formatShort } from '../labels/format-value.ts';
import { sumOf } from '../results/plot.ts';
import { layOutBars, type BarSpan } from './layout.ts';

/** Labels shrink this far to fit their bars. */
const SMALLEST_LABEL = 0.8;
/** In em: how far from its bar a label may stand, in order to clear a line. */
const DISTANCES = [0.25, 0.65, 1.05, 1.45, 1.85];

type BarsProps = Drawn & Pick<ViewProps, 'mode' | 'selected'>;

/** Plain rectangles on the chart's scales: Recharts' own bars are too slow by the thousand. */
export function Bars({ mode, selected, ...drawn }: BarsProps): ReactNode {
  const canvas = useCanvas(drawn);
  if (!canvas) return null;
  const { area, heightOf } = canvas;
  const {
    plot,
    axes,
    horizontal,
    box: { em },
  } = drawn;
  const { points, series, stacked, display } = plot;
  const [origin, length] = horizontal ? [area.y, area.height] : [area.x, area.width];
  const { bars, pitch } = layOutBars(plot, length, (horizontal ? 1.7 : 4.5) * em);
  const opacity = opacities(plot, selected);
  const [low, high] = axes.first.domain;

  function cornersOf({ offset, thickness, from, to }: BarSpan): Rectangle {
    const [a, b] = [from, to].map((it) => heightOf(Math.min(Math.max(it, low), high))) as Spot;
    // A hairline for zero tells it from a gap.
    const [start, size] = [Math.min(a, b), Math.max(Math.abs(a - b), stacked ? 0 : 0.08 * em)];
    const place = origin + offset;
    return horizontal
      ? [
          [start, place],
          [start + size, place + thickness],
        ]
      : [
          [place, start],
          [place + thickness, start + size],
        ];
  }

  const valued = bars
    .filter((bar) => !stacked || bar.outermost)
    .map((bar) => {
      const value = stacked ? (sumOf(points[bar.point]?.values ?? []) ?? 0) : bar.to;
      return { bar, text: formatShort(value, series[bar.series]?.display ?? display) };
    });
  const needed = horizontal
    ? em
    : widestLabel(
        valued.map((it) => it.text),
        em,
      ) +
      0.2 * em;
  const scale = Math.min(Math.max(pitch / needed, SMALLEST_LABEL), 1);
  const step = Math.ceil((needed * SMALLEST_LABEL) / pitch);
  // Where not all fit, the app has its tooltip; the wall labels some, counting back from the last.
  const labels = valued
    .filter(
      (_, index) => step <= 1 || (mode === 'wall' && (valued.length - 1 - index) % step === 0),
    )
    .map(({ bar, text }): Label => {
      const [[left, top], [right, bottom]] = cornersOf(bar);
      const size = labelSize(text, scale * em);
      const spots = DISTANCES.map((distance): Spot =>
        horizontal
          ? [right + size[0] / 2 + (2.5 * distance - 0.3) * em, (top + bottom) / 2]
          : [(left + right) / 2, top - size[1] / 2 - distance * em],
      );
      const { isPartial } = points[bar.point]!;
      // Beside a line's dots, a label would be taken for theirs.
      const goesInside =
        plot.second &&
        series.length === 1 &&
        !isPartial &&
        right - left > size[0] + (horizontal ? em : 0) &&
        bottom - top > (horizontal ? 1 : 1.5) * size[1];
      const rise = Math.sign(bar.to) * (horizontal ? size[0] / 2 + 0.4 * em : 0.8 * size[1]);
      const base = heightOf(Math.max(0, low));
      const inside: Spot = horizontal
        ? [base + rise, (top + bottom) / 2]
        : [(left + right) / 2, base - rise];
      return {
        text,
        size,
        spots,
        inside: goesInside ? [inside] : [],
        isMuted: isPartial || undefined,
      };
    });

  return (
    <>
      <ZIndexLayer zIndex={DefaultZIndexes.bar}>
        {bars.map((bar) => {
          const [[x, y], [right, bottom]] = cornersOf(bar);
          const { colour: own, isPartial } = points[bar.point]!;
          const colour =
            (series.length === 1 && !series[0]!.mark && own) || series[bar.series]?.colour;
          return (
            <rect
              key={`${bar.point}/${bar.series}`}
              {...{ x, y, width: right - x, height: bottom - y }}
              data-series={bar.series}
              rx={Math.min(bar.thickness / 5, (stacked || plot.isBinned ? 0.08 : 0.22) * em)}
              fill={colour}
              opacity={opacity(bar.series, bar.point)}
              {...(isPartial && {
                'data-partial': true,
                fillOpacity: 0.25,
                stroke: colour,
                strokeWidth: 0.09 * em,
                strokeDasharray: `${0.25 * em} ${0.18 * em}`,
              })}
            />
          );
        })}
      </ZIndexLayer>
      <ValueLabels
        labels={[...labels, ...canvas.names]}
        scale={scale}
        strokes={canvas.guides}
        rectangles={labels.length + canvas.names.length > 0 ? bars.map(cornersOf) : []}
        frame={canvas.frame}
      />
    </>
  );
}
