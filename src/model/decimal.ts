/** A float holds this many digits, and each of these powers, exactly. So one division rounds right. */
export const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** A whole number of up to `EXACT_DIGITS` digits, with its point moved left. Never -0. */
export function decimalOf(digits: number, decimals: number, isNegative: boolean): number {
  return (isNegative ? 0 - digits : digits) / POWERS_OF_TEN[decimals]!;
}

/** Times a power of ten, with every digit kept: 0.07 becomes 7, not 7.000000000000001. */
export function movePoint(value: number, places: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return Number(`${digits}e${Number(exponent) + places}`);
}
