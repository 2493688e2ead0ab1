import type { NumberFormat } from '../../model/column.ts';
import { round } from '../../model/decimal.ts';
import { formatCell, formatNumber } from '../../model/format.ts';
import type { Cell } from '../../model/row.ts';
import type { Display } from '../questions/measure.ts';

export const NO_VALUE = '–';

/** From here up, cents and decimals are noise. */
const WHOLE_FROM = 100_000;

const PERCENT_PLACES = [0, 1, 2, 3, 4];

export function asNumber(cell: Cell | undefined): number | null {
  return typeof cell === 'number' ? cell : null;
}

/** Enough decimals that nearly all does not read as 100%, nor nearly nothing as 0%. */
function percentDecimals(fractions: readonly number[], least: number): number {
  const isTold = (fraction: number, places: number): boolean =>
    [0, 1].every((end) => fraction === end || Math.abs(fraction - end) * 100 > 0.5 / 10 ** places);
  const needed = (fraction: number): number =>
    PERCENT_PLACES.find((places) => isTold(fraction, places)) ?? 0;
  return Math.max(least, ...fractions.map(needed));
}

function fittingDecimals(values: readonly number[], { style }: NumberFormat): number | undefined {
  const largest = Math.max(0, ...values.map(Math.abs));
  const needed =
    [0, 1].find((places) => values.every((value) => round(value, places) === round(value, 2))) ?? 2;
  if (style === 'percent') {
    const places = percentDecimals(values, 1);
    const areMixed = values.length > 1 && values.some((value) => round(value, 2) !== value);
    return places > 1 || areMixed ? places : undefined;
  }
  if (largest >= WHOLE_FROM) return 0;
  if (largest > 0 && largest < 1 && style === 'plain') return undefined;
  return style === 'currency' && needed > 0 ? 2 : needed;
}

/** Formats values that are read together, all with the same decimals so that they line up. */
export function valueFormatter(
  display: Display,
  values: readonly (Cell | undefined)[],
  timeZone: string,
): (value: Cell | undefined) => string {
  const base = display.format ?? { style: 'plain' };
  const numbers = values.filter((value) => typeof value === 'number');
  const format = { ...base, decimals: base.decimals ?? fittingDecimals(numbers, base) };
  return (value) =>
    value == null ? NO_VALUE : formatCell(value, { ...display, format }, timeZone);
}

/** For axes and the labels on marks: 1.2M. */
export function formatShort(value: number, { format }: Display): string {
  const decimals = format?.style === 'percent' ? fittingDecimals([value], format) : undefined;
  return formatNumber(value, { style: 'plain', ...format, decimals, compact: true });
}

export function formatShare(fraction: number): string {
  const size = Math.abs(fraction);
  const decimals = percentDecimals([fraction], size > 0 && size < 0.0995 ? 1 : 0);
  return formatNumber(fraction, { style: 'percent', decimals });
}
