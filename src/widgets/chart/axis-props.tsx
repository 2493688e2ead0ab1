import type { ReactNode } from 'react';
import type { Box } from '../parts/Measured.tsx';
import type { Plot } from '../results/plot.ts';
import styles from './chart.module.css';
import { LABEL_SIZE, widestLabel } from './text.ts';
import type { ValueAxis } from './value-axis.ts';

interface TickProps {
  x: number | string;
  y: number | string;
  payload: { value: number };
}

type Format = (value: number) => string;

interface AxisProps {
  axisLine: false;
  tickLine: false;
  tickSize: number;
  tickMargin: number;
  /** Every tick is drawn: the caller has chosen those that fit. */
  interval: 0;
  tick: (props: TickProps) => ReactNode;
}

const QUIET = {
  axisLine: false,
  tickLine: false,
  tickSize: 0,
  tickMargin: 0,
  interval: 0,
} as const;

/** Labels at the ends move inwards rather than being cut off. */
function clampCentre(x: number, label: string, { width, em }: Box): number {
  const half = widestLabel([label], em) / 2;
  return Math.max(half, Math.min(x, width - half));
}

/** `shift` moves the labels, from the middles of bands to their starts. */
export function bottomAxis(format: Format, box: Box, shift = 0): AxisProps & { height: number } {
  const tick = ({ x, y, payload }: TickProps): ReactNode => {
    const label = format(payload.value);
    return (
      <text
        className={styles.tick}
        x={clampCentre(Number(x) + shift, label, box)}
        y={y}
        dy="1.5em"
        textAnchor="middle"
      >
        {label}
      </text>
    );
  };
  return { ...QUIET, tick, height: 1.9 * LABEL_SIZE * box.em };
}

export function leftAxis(
  format: Format,
  ticks: readonly number[],
  { em }: Box,
): AxisProps & { width: number } {
  const tick = ({ x, y, payload }: TickProps): ReactNode => (
    <text className={styles.tick} x={x} y={y} dx="-0.7em" dy="0.35em" textAnchor="end">
      {format(payload.value)}
    </text>
  );
  return { ...QUIET, tick, width: widestLabel(ticks.map(format), em) + 0.8 * em };
}

export function valueScale(
  { domain, ticks }: ValueAxis,
  { min, max }: Plot['bounds'] = {},
): Pick<ValueAxis, 'domain' | 'ticks'> & { type: 'number'; allowDataOverflow: boolean } {
  return { type: 'number', domain, ticks, allowDataOverflow: (min ?? max) !== undefined };
}

/** Every nth item, so that those kept are at least `spacing` apart along `length`. */
export function thinOut<Item>(items: readonly Item[], spacing: number, length: number): Item[] {
  const step = Math.max(1, Math.ceil((items.length * spacing) / Math.max(length, 1)));
  return items.filter((_, index) => index % step === 0);
}
