import type { NumberFormat } from './column.ts';
import { movePoint } from './decimal.ts';
import { currentLocale } from './format.ts';
import { parseNumber, type NumberStyle } from './written-number.ts';

/** Each suffix's power of ten. A lone `m` may as well be metres or months, so it needs money. */
const SCALES: Record<string, number> = { k: 3, K: 3, Tsd: 3, m: 6, M: 6, Mio: 6, B: 9, bn: 9, Mrd: 9 }; // prettier-ignore
const SCALE = /(?<=\d)(?:\s?(k|K|M|bn)|\s?(Tsd|Mio|Mrd)\.?|([mB]))(?![\p{L}\d.,])/u;

const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_PART =
  /([\d.,]+)\s*(?:(ms)|(s)(?:ec(?:ond)?s?)?|(m)(?:in(?:ute)?s?)?|(h)(?:(?:ou)?rs?)?|(d)(?:ays?)?)\s*/gy;

const CURRENCY_SIGN = /^\p{Sc}$/u;
/** Nobody ends decimals in a needless zero, unless they are used to the other decimal mark. */
const LIKE_THOUSANDS = { point: /^[1-9]\d{0,2}\.\d{2,}0$/, comma: /^[1-9]\d{0,2},\d{2,}0$/ };

export type TypedNumber =
  | {
      ok: true;
      value: number;
      /** `%` or a currency, if one was typed. */
      unit?: string;
      /** A question to ask, where there is someone to ask, before `value` is taken. */
      doubt?: string;
    }
  | { ok: false; reason: string };

/** The decimal mark of a locale; the default is the one in which numbers are shown. */
export function numberStyleOf(locale = currentLocale()): NumberStyle {
  return (1.5).toLocaleString(locale).includes(',') ? 'comma' : 'point';
}

/**
 * Reads a number as someone typed it into a cell or field of this format. `style` decides only what
 * can be read both ways, such as `1.234`. A reason goes on from the text: "is not a number. …"
 */
export function readTypedNumber(
  typed: string,
  style: NumberStyle,
  format?: NumberFormat,
): TypedNumber {
  const text = typed.trim().replace(/(?<=\d)[.,]$/, '');
  const seconds = format?.style === 'duration' ? readDuration(text, style) : undefined;
  if (seconds !== undefined) return { ok: true, value: seconds };

  const suffix = SCALE.exec(text)?.slice(1).find(Boolean) ?? '';
  const sign = format?.style === 'currency' ? (format.currency ?? '$') : undefined;
  const unscaled = text.replace(SCALE, '');
  // A column's own sign may be one that no file would be trusted with, such as `R`.
  const written = parseNumber(unscaled) ?? parseNumber(withoutSign(unscaled, sign));
  if (!written || (suffix === 'm' && sign === undefined && !written.unit)) {
    return { ok: false, reason: `is not a number. Type one such as ${examples(style, format)}.` };
  }

  const { unit, digits } = written;
  const reason = unit && unitMismatch(unit, sign, format);
  if (reason) return { ok: false, reason };
  const mark = written[style] === undefined ? otherStyle(style) : style;
  const isBarePercent = format?.style === 'percent' && !unit;
  const value = movePoint(written[mark]!, (SCALES[suffix] ?? 0) - (isBarePercent ? 2 : 0));
  if (!Number.isFinite(value)) return { ok: false, reason: 'is too large.' };
  return { ok: true, value, unit, doubt: doubtAbout(digits, mark) };
}

/** A number in full, as text that `readTypedNumber` reads back to the same number. */
export function writeTypedNumber(value: number, style: NumberStyle, format?: NumberFormat): string {
  const text = format?.style === 'percent' ? percentText(value) : String(value);
  return style === 'comma' ? text.replace('.', ',') : text;
}

function percentText(value: number): string {
  const percent = movePoint(value, 2);
  if (movePoint(percent, -2) === value) return `${percent}%`;
  // No float has quite these digits in the new place.
  const [digits, exponent] = value.toExponential().split('e');
  return `${digits}e${Number(exponent) + 2}%`;
}

function otherStyle(style: NumberStyle): NumberStyle {
  return style === 'point' ? 'comma' : 'point';
}

function withoutSign(text: string, sign = ''): string {
  const start = text.startsWith('-') ? '-' : '';
  return text.startsWith(start + sign) ? start + text.slice((start + sign).length).trim() : text;
}

/** `3 h 20 min` or `90s`, in seconds. */
function readDuration(text: string, style: NumberStyle): number | undefined {
  const unsigned = text.toLowerCase().replace(/^-/, '');
  if (unsigned === '' || unsigned.replace(DURATION_PART, '') !== '') return undefined;
  let microseconds = 0;
  for (const [, digits = '', ...units] of unsigned.matchAll(DURATION_PART)) {
    const count = readTypedNumber(digits, style);
    if (!count.ok) return undefined;
    const unit = units.find(Boolean) as keyof typeof MILLISECONDS;
    microseconds += Math.round(count.value * MILLISECONDS[unit] * 1000);
  }
  return movePoint(text.startsWith('-') ? -microseconds : microseconds, -6);
}

function unitMismatch(unit: string, sign?: string, format?: NumberFormat): string | undefined {
  const kind = unit === '%' ? 'a percentage' : 'money';
  if (format?.style === 'duration') return `is ${kind}, not a length of time.`;
  if (format?.style === 'percent') return unit === '%' ? undefined : 'is money, not a percentage.';
  if (sign === undefined) return undefined;
  if (unit === '%') return 'is a percentage, not money.';
  // `$` and `USD` may be one currency, but two symbols never are.
  const differs = CURRENCY_SIGN.test(unit) && CURRENCY_SIGN.test(sign) && unit !== sign;
  return differs ? `is in ${unit}, not ${sign}.` : undefined;
}

function doubtAbout(digits: string, mark: NumberStyle): string | undefined {
  if (!LIKE_THOUSANDS[mark].test(digits)) return undefined;
  const [small, large] = [digits.replace(/[.,]?0+$/, ''), digits.replace(/[.,]/, '')];
  return `could be ${small} or ${large}. Type the one you mean.`;
}

function examples(style: NumberStyle, format?: NumberFormat): string {
  const write = (value: number): string => writeTypedNumber(value, style);
  if (format?.style === 'duration') return '90 or 2 min';
  if (format?.style === 'percent') return `15 or ${write(7.5)}%`;
  return `${write(1250.5)}, 50k or ${write(1.5)}M`;
}
