import type { NumberFormat } from '../../model/column.ts';
import { formatNumber } from '../../model/format.ts';

export function decimalsOf(step: number): number {
  const [digits = '', exponent] = Number(step.toPrecision(6)).toExponential().split('e');
  return Math.min(Math.max(digits.replace('.', '').length - 1 - Number(exponent), 0), 20);
}

/** A multiple of `step`, with just the decimals that tell it from the next. */
export function formatStep(value: number, step: number, format?: NumberFormat): string {
  const decimals = decimalsOf(format?.style === 'percent' ? step * 100 : step);
  return formatNumber(value, { style: 'plain', ...format, compact: false, decimals });
}
