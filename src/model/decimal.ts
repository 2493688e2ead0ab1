/**
 * Decimal arithmetic on floats. A float stands for the shortest decimal that reads back to it, and
 * each operation here gives the float that stands for the decimal answer, so `===` and `<` need no
 * tolerance afterwards. That is exact while the operands and the answer, written to the same number
 * of decimals, fit `EXACT_DIGITS` digits. Anything longer is as good as float arithmetic.
 */

/** A float holds this many digits, and each of these powers, exactly. So one division rounds right. */
export const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, zeros) => Number(`1e${zeros}`));
const TOO_LONG = POWERS_OF_TEN[EXACT_DIGITS]!;

/** The most that one rounding to a float changes a number, as a share of it. */
const ROUNDING = Number.EPSILON / 2;
const COMMON_SCALE = 1000;
/** Beyond this, a power is not worked out as a product. */
const MAX_FACTORS = 16;

/** By a float's binary exponent: the scale for the least number that has it. */
const SCALES = Float64Array.from({ length: 2048 }, (_, exponent) => {
  return POWERS_OF_TEN.findLast((scale) => 2 ** (exponent - 1023) * scale < TOO_LONG) ?? 1;
});
const bits = new DataView(new ArrayBuffer(8));

/** The power of ten that brings the last exact digit of a positive number before the point. */
export function scaleFor(size: number): number {
  bits.setFloat64(0, size);
  const scale = SCALES[(bits.getUint32(0) >>> 20) & 2047]!;
  return size * scale < TOO_LONG || scale === 1 ? scale : scale / 10;
}

/** For a number that is whole but for noise. `Math.round` branches on that noise, and is slow. */
export function nearestWhole(value: number): number {
  return Math.floor(value + 0.5);
}

function isExact(value: number): boolean {
  const scale = scaleFor(Math.abs(value));
  return nearestWhole(value * scale) / scale === value;
}

/** The nearest multiple of `1 / scale`, if the value is within `error` of it. */
function snap(value: number, scale: number, error: number): number {
  const near = nearestWhole(value * scale) / scale;
  return Math.abs(near - value) <= error ? near : value;
}

/**
 * For an answer that passed through numbers with no end, as `100 / 3 * 3` does: a decimal of up to
 * 12 digits that lies a few roundings away is what was meant. `size` is that of the operands.
 */
export function withoutNoise(value: number, size = Math.abs(value)): number {
  const scale = scaleFor(size) / 1000;
  return scale < 1 ? value : snap(value, scale, 8 * ROUNDING * size);
}

/** A float product or quotient of exact operands is three roundings from the answer, at most. */
function corrected(result: number, a: number, b: number): number {
  if (!isExact(a) || !isExact(b)) return withoutNoise(result);
  const size = Math.abs(result);
  return size < TOO_LONG ? snap(result, scaleFor(size), 4 * ROUNDING * size) : result;
}

export function add(a: number, b: number): number {
  const size = Math.max(Math.abs(a), Math.abs(b));
  const scale = scaleFor(size);
  const x = nearestWhole(a * scale);
  const y = nearestWhole(b * scale);
  return x / scale === a && y / scale === b ? (x + y) / scale : withoutNoise(a + b, size);
}

export function subtract(a: number, b: number): number {
  return add(a, -b);
}

export function multiply(a: number, b: number): number {
  // Most factors are short, and this spares finding three scales.
  const x = nearestWhole(a * COMMON_SCALE);
  const y = nearestWhole(b * COMMON_SCALE);
  const areShort = x / COMMON_SCALE === a && y / COMMON_SCALE === b && Math.abs(x * y) < TOO_LONG;
  return areShort ? (x * y) / COMMON_SCALE ** 2 : corrected(a * b, a, b);
}

export function divide(a: number, b: number): number {
  const scale = scaleFor(Math.max(Math.abs(a), Math.abs(b)));
  const x = nearestWhole(a * scale);
  const y = nearestWhole(b * scale);
  return x / scale === a && y / scale === b ? x / y : corrected(a / b, a, b);
}

/** With the sign of the divisor. */
export function modulo(value: number, divisor: number): number {
  const scale = scaleFor(Math.max(Math.abs(value), Math.abs(divisor)));
  const x = nearestWhole(value * scale);
  const y = nearestWhole(divisor * scale);
  if (x / scale === value && y / scale === divisor) return (x - y * Math.floor(x / y)) / scale;
  return subtract(value, multiply(divisor, Math.floor(divide(value, divisor))));
}

export function power(base: number, exponent: number): number {
  const factors = Math.abs(exponent);
  if (!Number.isInteger(factors) || factors > MAX_FACTORS) return withoutNoise(base ** exponent);
  let product = factors === 0 ? 1 : base;
  for (let factor = 1; factor < factors; factor++) product = multiply(product, base);
  return exponent < 0 ? divide(1, product) : product;
}

/** Halves go away from zero. */
export function round(value: number, decimals = 0): number {
  const places = Math.abs(Math.trunc(decimals));
  const scale = POWERS_OF_TEN[places] ?? 10 ** places;
  const scaled = decimals < 0 ? divide(Math.abs(value), scale) : multiply(Math.abs(value), scale);
  if (scaled > Number.MAX_SAFE_INTEGER) return value;
  const whole = Math.round(scaled);
  return Math.sign(value) * (decimals < 0 ? whole * scale : whole / scale);
}

/** Times a power of ten, with every digit kept: 0.07 becomes 7, not 7.000000000000001. */
export function movePoint(value: number, places: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return Number(`${digits}e${Number(exponent) + places}`);
}

/** A whole number of up to `EXACT_DIGITS` digits, with its point moved left. Never -0. */
export function decimalOf(digits: number, decimals: number, isNegative: boolean): number {
  return (isNegative ? 0 - digits : digits) / POWERS_OF_TEN[decimals]!;
}
