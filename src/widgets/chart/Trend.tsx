import { useId, useMemo, type ReactNode } from 'react';
import { ComposedChart, XAxis, YAxis } from 'recharts';
import type { TimeUnit } from '../../model/calendar.ts';
import type { ViewProps } from '../contract.ts';
import { hasNothingToShow, summaryOf } from '../results/groups.ts';
import type { SeriesConfig } from '../questions/series-spec.ts';
import { buildPlot, isEmptyPlot, type Plot, type Point, sumOf } from '../results/plot.ts';
import type { Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { withWholeStacks } from '../results/panels.ts';
import { Area } from './Area.tsx';
import { bottomAxis, leftAxis, thinOut, valueScale } from './axis-props.tsx';
import { ChosenLine, Grid, GuideLines } from './Guides.tsx';
import { headroom, Pins } from './Pins.tsx';
import { findChosen, opacities, plotName } from './plot-style.ts';
import { PlotFrame } from './PlotFrame.tsx';
import { PlotInteraction } from './PlotInteraction.tsx';
import { SecondAxis, secondAxisWidth } from './SecondAxis.tsx';
import { widestLabel } from './text.ts';
import { TrendMarks } from './TrendMarks.tsx';
import { plotAxes } from './value-axis.ts';

const ROUND_STEPS: Partial<Record<TimeUnit, number[]>> = {
  minute: [1, 5, 10, 15, 30, 60, 120, 180, 240],
  hour: [1, 2, 3, 6, 12, 24, 48, 72, 96, 168],
};

interface TrendProps extends ViewProps<SeriesConfig> {
  filled: boolean;
}

/** A line or area chart. */
export function Trend(props: TrendProps): ReactNode {
  const result = summaryOf(props.results);
  if (!result) return null;
  const plot = buildPlot(props, result, 'proportional');
  if (hasNothingToShow(result) || isEmptyPlot(plot)) return <NoRows {...props} />;
  return (
    <PlotFrame {...props} plot={plot}>
      {(panel, box) => <TrendChart {...props} plot={withWholeStacks(panel)} box={box} />}
    </PlotFrame>
  );
}

/** Points far enough apart for their labels, however unevenly they lie on the axis. */
function labelledPoints({ points, unit }: Plot, { em }: Box, length: number): Point[] {
  const spacing =
    widestLabel(
      thinOut(points, 1, 24).map((point) => point.tick),
      em,
    ) +
    1.6 * em;
  const span = (points.at(-1)?.at ?? 0) - (points[0]?.at ?? 0);
  const least = (spacing / length) * span;
  const gap = (unit && ROUND_STEPS[unit]?.find((step) => step >= least)) ?? least;
  const kept: Point[] = [];
  for (const point of points) {
    if (point.at - (kept.at(-1)?.at ?? -Infinity) >= gap) kept.push(point);
  }
  return kept;
}

function TrendChart({
  plot,
  box,
  filled,
  config,
  mode,
  selected,
  onChoose,
}: TrendProps & { plot: Plot; box: Box }): ReactNode {
  const { points, series, stacked } = plot;
  const { width, height, em } = box;
  const gradient = useId();
  const axes = plotAxes(plot, Math.min(height / (3.2 * em), 6), filled);
  const drawn = { plot, axes, box };
  const left = leftAxis(axes.first.format, axes.first.ticks, box);
  const right = Math.max(secondAxisWidth(axes, em), 0.5 * em);
  const labelled = labelledPoints(plot, box, width - left.width - right);
  // `TrendMarks` draws the partial periods.
  const whole = useMemo(
    () =>
      points
        .filter((it) => !it.isDayOff)
        .map((it) => (it.isPartial ? { ...it, values: it.values.map(() => null) } : it)),
    [points],
  );
  const places = points.map(({ at }) => at);
  const tickOf = (at: number): string => labelled.find((point) => point.at === at)?.tick ?? '';
  const opacity = opacities(plot, selected);
  const chosen = points[findChosen(plot, selected)[1]];
  const single = series.length === 1;

  return (
    <ComposedChart
      width={width}
      height={height}
      data={whole}
      aria-label={plotName(plot)}
      accessibilityLayer={mode === 'app'}
      margin={{ top: headroom(plot) * em, right, bottom: 0, left: 0 }}
    >
      <linearGradient id={gradient} x2="0" y2="1">
        <stop stopColor={series[0]?.colour} stopOpacity={0.26} />
        <stop offset="1" stopColor={series[0]?.colour} stopOpacity={0.02} />
      </linearGradient>
      <Grid axes="y" em={em} />
      <XAxis
        dataKey="at"
        type="number"
        domain={[Math.min(...places), Math.max(...places)]}
        ticks={labelled.map((point) => point.at)}
        {...bottomAxis(tickOf, box)}
      />
      <YAxis {...valueScale(axes.first, plot.bounds)} {...left} />
      <Pins plot={plot} em={em} />
      {chosen && <ChosenLine at={chosen.at} em={em} />}
      {series.map(({ colour }, index) => (
        <Area
          // By position, because Recharts stacks series in the order that they mounted.
          key={index}
          dataKey={`values.${index}`}
          stackId={stacked ? 'stack' : undefined}
          connectNulls={config.gaps === 'connect'}
          stroke={colour}
          strokeWidth={(stacked && filled ? 0.11 : 0.15) * em}
          strokeLinejoin="round"
          fill={filled ? (single ? `url(#${gradient})` : colour) : 'none'}
          fillOpacity={single ? 1 : stacked ? 0.55 : 0.1}
          opacity={opacity(index)}
          activeDot={{
            r: 0.3 * em,
            fill: colour,
            stroke: 'var(--surface)',
            strokeWidth: 0.12 * em,
          }}
          isAnimationActive={false}
        />
      ))}
      {/* Recharts places no axis until one of its own series has a value. */}
      {whole.every(({ values }) => sumOf(values) === null) && (
        <Area
          dataKey={() => axes.first.domain[0]}
          stroke="none"
          fill="none"
          activeDot={false}
          isAnimationActive={false}
        />
      )}
      <GuideLines {...drawn} />
      <SecondAxis {...drawn} />
      <TrendMarks
        {...drawn}
        labelled={mode === 'wall' && !plot.second ? labelled : []}
        connects={config.gaps === 'connect'}
        opacity={opacity}
      />
      {mode === 'app' && (
        <PlotInteraction plot={plot} shape={filled ? 'areas' : 'lines'} onChoose={onChoose} />
      )}
    </ComposedChart>
  );
}
