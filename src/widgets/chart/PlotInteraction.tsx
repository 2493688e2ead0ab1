import { lazy, Suspense, useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { useActiveTooltipLabel, usePlotArea, useXAxisScale, useYAxisScale } from 'recharts';
import { FIGURE_LABELS, FIGURES } from '../../model/standing.ts';
import type { ViewProps } from '../contract.ts';
import { valueFormatter } from '../labels/format-value.ts';
import { formatFigure } from '../labels/standing.ts';
import type { Display } from '../questions/measure.ts';
import { markAt, sumOf, type Plot, type Point } from '../results/plot.ts';
import { Tip, type TipLine } from './Tip.tsx';

/** A chart is still worth showing if the network goes before its tooltip has come. */
const Tooltip = lazy(() => import('./PlotTooltip.ts').catch(() => ({ default: () => null })));

/** Recharts steps through horizontal bars with the left and right arrows only. */
const VERTICAL_KEYS: Partial<Record<string, string>> = {
  ArrowDown: 'ArrowLeft',
  ArrowUp: 'ArrowRight',
};

/** How many pixels above or below a line a click still counts as on it. */
const REACH = 14;

interface PlotInteractionProps extends Pick<ViewProps, 'onChoose'> {
  plot: Plot;
  /** The points run down the chart instead of across it. */
  horizontal?: boolean;
  shape: 'bars' | 'lines' | 'areas';
}

function tipLines(
  { series, second = [], stacked, goal, earlier, display }: Plot,
  { values, seconds = [], goal: target, standing, previous }: Point,
): TipLine[] {
  const show = (value: number | null | undefined, how: Display): string =>
    value == null ? 'No data' : valueFormatter(how, values, 'UTC')(value);
  const lines: TipLine[] = series.map((it, index) => ({
    label: it.label,
    colour: it.colour,
    value: show(values[index], it.display),
  }));
  if (stacked) lines.push({ label: 'Total', value: show(sumOf(values), display) });
  for (const [index, { label, colour, display: own }] of second.entries()) {
    const value = seconds[index];
    lines.push({
      label,
      colour,
      value: value == null ? 'No data' : valueFormatter(own, seconds, 'UTC')(value),
    });
  }
  if (earlier) lines.push({ label: earlier, value: show(previous, display) });
  if (goal) lines.push({ label: goal.sloping ? 'Pace' : goal.label, value: show(target, display) });
  for (const figure of FIGURES.slice(1).filter((it) => standing?.[it] !== undefined)) {
    const value = formatFigure(standing, figure, (amount) => show(amount, display));
    lines.push({ label: FIGURE_LABELS[figure], value });
  }
  return lines;
}

/** The tooltip, and choosing a point by a click or by Enter after the arrow keys. */
export function PlotInteraction({
  plot,
  horizontal,
  shape,
  onChoose,
}: PlotInteractionProps): ReactNode {
  const anchor = useRef<SVGGElement>(null);
  const activeAt = useActiveTooltipLabel();
  const active = plot.points.find((point) => point.at === Number(activeAt ?? NaN));
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];

  const pins = plot.pins
    .filter(({ over }) => over.some(({ at }) => at === active?.at))
    .map(({ text }) => text);

  const area = usePlotArea();
  const band = ((horizontal ? area?.height : area?.width) ?? 0) / plot.points.length;
  const cursor =
    shape === 'bars'
      ? { stroke: 'var(--surface-hover)', strokeWidth: band }
      : { stroke: 'var(--border-strong)' };

  /** The series under the pointer. Beside them all there is none, and the whole point is meant. */
  function seriesAt({ values }: Point, y: number, target: EventTarget | null): number {
    if (shape === 'bars')
      return Number(target instanceof SVGElement ? (target.dataset.series ?? -1) : -1);
    const pixel = (value: number): number => yScale?.(value) ?? NaN;
    const stackBelow = (index: number): number =>
      plot.stacked ? (sumOf(values.slice(0, index)) ?? 0) : 0;
    const distances = values.map((value, index) => {
      if (value === null) return Infinity;
      const [base, top] = [pixel(stackBelow(index)), pixel(stackBelow(index) + value)];
      const isInLayer = shape === 'areas' && plot.stacked && (y - base) * (y - top) < 0;
      return isInLayer ? 0 : Math.abs(y - top);
    });
    const least = Math.min(...distances);
    return least <= REACH ? distances.indexOf(least) : -1;
  }

  // By position, because the active point lags a frame behind the pointer and a tap has none.
  const chooseNearest = useEffectEvent((event: MouseEvent, svg: SVGSVGElement) => {
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      svg.getScreenCTM()?.inverse(),
    );
    const [scale, position] = horizontal ? [yScale, pointer.y] : [xScale, pointer.x];
    const distance = ({ at }: Point): number =>
      Math.abs((scale?.(at, { position: 'middle' }) ?? 0) - position);
    const [nearest] = plot.points.toSorted((a, b) => distance(a) - distance(b));
    if (!nearest) return;
    onChoose?.(markAt(nearest, plot.series[seriesAt(nearest, pointer.y, event.target)]), event);
  });
  const handleKey = useEffectEvent((event: KeyboardEvent, svg: SVGSVGElement) => {
    const key = horizontal && VERTICAL_KEYS[event.key];
    if (key) {
      event.preventDefault();
      svg.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    } else if (event.key === 'Enter' && active) {
      event.stopPropagation();
      onChoose?.(active.mark, event);
    }
  });

  useEffect(() => {
    const svg = anchor.current?.ownerSVGElement;
    const listening = new AbortController();
    svg?.addEventListener('click', (event) => chooseNearest(event, svg), {
      signal: listening.signal,
    });
    svg?.addEventListener('keydown', (event) => handleKey(event, svg), {
      signal: listening.signal,
    });
    return () => listening.abort();
  }, []);

  return (
    <g ref={anchor}>
      <Suspense>
        <Tooltip
          isAnimationActive={false}
          filterNull={false}
          cursor={cursor}
          wrapperStyle={{ zIndex: 1 }}
          content={() =>
            active && <Tip title={active.label} lines={tipLines(plot, active)} pins={pins} />
          }
        />
      </Suspense>
    </g>
  );
}
