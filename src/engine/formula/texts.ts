import { LIMITS } from '../../model/limits.ts';
import { readTypedNumber } from '../../model/typed-number.ts';
import { folding, strict, textual, type Implementation } from './evaluator.ts';

const SURROGATE = /[\ud800-\udfff]/;
const NUMBER = /^\s*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?\s*$/i;

/** Counts by code point, so that no function cuts an emoji in half. */
function lengthOf(text: string): number {
  return SURROGATE.test(text) ? Array.from(text).length : text.length;
}

function slice(text: string, start: number, count: number): string {
  const from = Math.max(Math.trunc(start), 0);
  const to = from + Math.max(Math.trunc(count), 0);
  return SURROGATE.test(text) ? Array.from(text).slice(from, to).join('') : text.slice(from, to);
}

function find(part: string, text: string): number | null {
  const index = text.indexOf(part);
  return index < 0 ? null : lengthOf(text.slice(0, index)) + 1;
}

function substitute(text: string, old: string, replacement: string): string | null {
  if (old === '') return text;
  const parts = text.split(old);
  const length = text.length + (parts.length - 1) * (replacement.length - old.length);
  return length > LIMITS.cellCharacters ? null : parts.join(replacement);
}

/** Reads `1.234` with a decimal point in every locale, since all who look must see one number. */
function numberIn(text: string): number | null {
  if (NUMBER.test(text)) return Number(text);
  const typed = readTypedNumber(text, 'point');
  return typed.ok ? typed.value : null;
}

const join = folding((a: string, b: string) => a + b);

export const TEXTS = {
  '&': join,
  CONCAT: join,
  TEXT: join,
  VALUE: strict(numberIn),
  LEN: textual(lengthOf),
  UPPER: strict((text: string) => text.toUpperCase()),
  LOWER: strict((text: string) => text.toLowerCase()),
  TRIM: strict((text: string) => text.trim().replace(/\s+/g, ' ')),
  LEFT: strict((text: string, count: number) => slice(text, 0, count)),
  RIGHT: strict((text: string, count: number) =>
    slice(text, lengthOf(text) - Math.trunc(count), count),
  ),
  MID: strict((text: string, start: number, count: number) => slice(text, start - 1, count)),
  CONTAINS: textual((text: string, part: string) =>
    text.toLowerCase().includes(part.toLowerCase()),
  ),
  FIND: strict(find),
  SUBSTITUTE: textual(substitute),
} satisfies Record<string, Implementation>;
