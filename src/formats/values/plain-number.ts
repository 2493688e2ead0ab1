import { decimalOf, EXACT_DIGITS } from '../../model/decimal.ts';

const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];

/**
 * The value of bare digits with at most a minus and a decimal point, which is how most files write
 * most numbers. It leaves out `007`, which may be a code, and `1.234`, whose point may be grouping.
 */
export function plainNumber(text: string): number | undefined {
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  let point = text.length;
  let digits = 0;
  for (let at = start; at < text.length; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (digit === POINT - ZERO && point === text.length) point = at;
    else return undefined;
  }

  const wholes = point - start;
  const decimals = Math.max(text.length - point - 1, 0);
  if (wholes === 0 || wholes > EXACT_DIGITS || point === text.length - 1) return undefined;
  if (text.charCodeAt(start) === ZERO ? wholes > 1 : decimals === 3) return undefined;
  // Adding zero turns -0 into 0.
  if (wholes + decimals > EXACT_DIGITS) return Number(text) + 0;
  return decimalOf(digits, decimals, start > 0);
}
