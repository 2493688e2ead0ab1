import { folding, strict, type Implementation } from './evaluator.ts';

/** What a spreadsheet keeps. Beyond it lies the noise of binary fractions. */
export const SIGNIFICANT_DIGITS = 15;

function round(value: number, decimals = 0): number {
  const scale = 10 ** Math.abs(Math.trunc(decimals));
  const scaled = decimals < 0 ? Math.abs(value) / scale : Math.abs(value) * scale;
  if (scaled > Number.MAX_SAFE_INTEGER) return value;
  // 1.005 × 100 is a hair under 100.5, but people mean the half.
  const nearHalf = Math.abs((scaled % 1) - 0.5) < 1e-3;
  const whole = Math.round(nearHalf ? Number(scaled.toPrecision(SIGNIFICANT_DIGITS)) : scaled);
  return Math.sign(value) * (decimals < 0 ? whole * scale : whole / scale);
}

export const NUMBERS = {
  '+': strict((a: number, b: number) => a + b),
  '-': strict((a: number, b: number) => a - b),
  '*': strict((a: number, b: number) => a * b),
  '/': strict((a: number, b: number) => a / b),
  '^': strict((a: number, b: number) => a ** b),
  ABS: strict(Math.abs),
  ROUND: strict(round),
  FLOOR: strict(Math.floor),
  CEILING: strict(Math.ceil),
  SQRT: strict(Math.sqrt),
  LN: strict(Math.log),
  EXP: strict(Math.exp),
  MOD: strict((value: number, divisor: number) => value - divisor * Math.floor(value / divisor)),
  SUM: folding((a: number, b: number) => a + b),
  MIN: folding<number>(Math.min),
  MAX: folding<number>(Math.max),
} satisfies Record<string, Implementation>;
