import type { ReactNode } from 'react';
import { ComposedChart, XAxis, YAxis } from 'recharts';
import { Area } from '../chart/Area.tsx';
import { bottomAxis, leftAxis, thinOut, valueScale } from '../chart/axis-props.tsx';
import { Grid, GuideLines } from '../chart/Guides.tsx';
import { paced } from '../chart/paced.tsx';
import { headroom, Pins } from '../chart/Pins.tsx';
import { plotName } from '../chart/plot-style.ts';
import { PlotFrame } from '../chart/PlotFrame.tsx';
import { PlotInteraction } from '../chart/PlotInteraction.tsx';
import { SecondAxis, secondAxisWidth } from '../chart/SecondAxis.tsx';
import { shortenLabel, widestLabel } from '../chart/text.ts';
import type { Drawn } from '../chart/use-canvas.ts';
import { plotAxes } from '../chart/value-axis.ts';
import type { ViewProps } from '../contract.ts';
import { hasNothingToShow, summaryOf } from '../results/groups.ts';
import { buildPlot, isEmptyPlot, type Plot } from '../results/plot.ts';
import type { Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { Bars } from './Bars.tsx';
import type { BarConfig } from './spec.ts';

export const View = paced((props: ViewProps<BarConfig>): ReactNode => {
  const result = summaryOf(props.results);
  if (!result) return null;
  const plot = buildPlot(props, result, 'even');
  if (hasNothingToShow(result) || isEmptyPlot(plot)) return <NoRows {...props} />;
  return (
    <PlotFrame {...props} plot={plot} hasBars>
      {(panel, box) => <Chart {...props} plot={panel} box={box} />}
    </PlotFrame>
  );
});

interface PlotInBox {
  plot: Plot;
  box: Box;
}

/** Upright bars lie down when that is the only way to read all their names, as on a phone. */
function needsToLieDown({
  plot: { points, ordered },
  box: { width, height, em },
}: PlotInBox): boolean {
  if (ordered || height / points.length < 1.2 * em) return false;
  const room = (width - 3 * em) / points.length;
  return (
    room <
    0.8 *
      widestLabel(
        points.map((point) => point.tick),
        em,
      )
  );
}

function Chart(props: ViewProps<BarConfig> & PlotInBox): ReactNode {
  const { plot, box, config, mode, selected, onChoose } = props;
  const { width, height, em } = box;
  const horizontal = config.horizontal || needsToLieDown(props);
  const intervals = horizontal ? (0.65 * width) / (5 * em) : height / (3.2 * em);
  const axes = plotAxes(plot, Math.min(intervals, 6), true);
  const drawn = { plot, axes, box, horizontal };
  const margin = horizontal
    ? { top: axes.second ? 1.6 * em : 0, right: 3.8 * em }
    : { top: headroom(plot) * em, right: secondAxisWidth(axes, em) };

  return (
    <ComposedChart
      width={width}
      height={height}
      data={plot.points}
      layout={horizontal ? 'vertical' : 'horizontal'}
      aria-label={plotName(plot)}
      accessibilityLayer={mode === 'app'}
      margin={{ ...margin, bottom: 0, left: 0 }}
    >
      <Grid axes={horizontal ? 'x' : 'y'} em={em} />
      {horizontal ? <HorizontalAxes {...drawn} /> : <UprightAxes {...drawn} />}
      <Pins plot={plot} em={em} horizontal={horizontal} />
      <Bars mode={mode} {...drawn} selected={selected} />
      {/* Recharts needs one series of its own to place the axes and the tooltip. */}
      <Area
        dataKey={() => 0}
        stroke="none"
        fill="none"
        activeDot={false}
        isAnimationActive={false}
      />
      <GuideLines {...drawn} />
      <SecondAxis {...drawn} />
      {mode === 'app' && (
        <PlotInteraction plot={plot} horizontal={horizontal} onChoose={onChoose} shape="bars" />
      )}
    </ComposedChart>
  );
}

function UprightAxes({ plot, axes, box }: Drawn): ReactNode {
  const { points, ordered } = plot;
  const { width, em } = box;
  const axis = axes.first;
  const left = leftAxis(axis.format, axis.ticks, box);
  const length = width - left.width - secondAxisWidth(axes, em);
  const widest = widestLabel(
    points.map((point) => point.tick),
    em,
  );
  const allNamed = !ordered && length / points.length >= Math.min(widest, 3 * em);
  const shown = allNamed ? points : thinOut(points, Math.min(widest, 8 * em) + em, length);
  const name = (at: number): string =>
    shortenLabel(points[at]?.tick ?? '', length / shown.length - 0.2 * em, em);
  return (
    <>
      <XAxis
        dataKey="at"
        type="category"
        scale="band"
        ticks={shown.map((point) => point.at)}
        {...bottomAxis(name, box, plot.isBinned ? -length / points.length / 2 : 0)}
      />
      <YAxis {...valueScale(axis, plot.bounds)} {...left} />
    </>
  );
}

function HorizontalAxes({ plot, axes: { first: axis }, box }: Drawn): ReactNode {
  const { width, height, em } = box;
  const shown = thinOut(plot.points, em, height - 1.7 * em).map((point) => point.at);
  const name = (at: number): string =>
    shortenLabel(plot.points[at]?.[plot.isBinned ? 'label' : 'tick'] ?? '', width * 0.35, em);
  const left = leftAxis(name, shown, box);
  return (
    <>
      <XAxis {...valueScale(axis, plot.bounds)} {...bottomAxis(axis.format, box)} />
      <YAxis dataKey="at" type="category" scale="band" ticks={shown} {...left} />
    </>
  );
}
