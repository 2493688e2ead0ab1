import type { NumberFormat } from '../../model/column.ts';
import { formatNumber } from '../../model/format.ts';
import type { Display } from '../questions/measure.ts';
import { formatShort } from './format-value.ts';

function decimalsOf(step: number): number {
  const [digits = '', exponent] = Number(step.toPrecision(6)).toExponential().split('e');
  return Math.min(Math.max(digits.replace('.', '').length - 1 - Number(exponent), 0), 20);
}

/** A multiple of `step`, with just the decimals that tell it from the next. */
export function formatStep(value: number, step: number, format?: NumberFormat): string {
  const decimals = decimalsOf(format?.style === 'percent' ? step * 100 : step);
  return formatNumber(value, { style: 'plain', ...format, compact: false, decimals });
}

/** For an axis's ticks: short, unless three digits cannot tell 1,001 from 1,002. */
export function stepFormatter(
  ticks: readonly number[],
  step: number,
  display: Display,
): (value: number) => string {
  const shortIsExact =
    ticks.every((tick) => Number(tick.toPrecision(3)) === tick) &&
    (display.format?.style !== 'percent' || decimalsOf(step * 100) === 0);
  return (value) =>
    shortIsExact ? formatShort(value, display) : formatStep(value, step, display.format);
}
