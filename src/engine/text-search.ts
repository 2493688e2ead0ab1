import { keep, type Slots } from './arrays.ts';
import { lowerAscii, MAX_ASCII, type Dictionary } from './store/dictionary.ts';
import type { Vector } from './store/vector.ts';

const MAX_REMEMBERED_VALUES = 20_000;

/** What a search must look like to have a chance in cells that are not text. */
const SPELLINGS = {
  number: /^[\d.e+-]*$/,
  boolean: /^[aeflrstu]*$/,
  date: /^[\d-]*$/,
  datetime: /^[\d:.tz-]*$/,
};

/** The slots whose value passes, testing a value that many rows share only once. */
export function keepValues(slots: Slots, vector: Vector, test: (value: number) => boolean): Slots {
  const { dictionary } = vector;
  const shared = dictionary ? rememberCodes(test, dictionary, slots.length) : rememberFirst(test);
  return keep(slots, (slot) => !Number.isNaN(vector.at(slot)) && shared(vector.at(slot)));
}

type Test = (value: number) => boolean;

function rememberCodes(test: Test, dictionary: Dictionary, rowCount: number): Test {
  if (dictionary.end >= rowCount) return test;
  const verdicts = new Int8Array(dictionary.end);
  return (code) => (verdicts[code] ||= test(code) ? 1 : -1) === 1;
}

function rememberFirst(test: Test): Test {
  const verdicts = new Map<number, boolean>();
  return (value) => {
    if (verdicts.size >= MAX_REMEMBERED_VALUES) return test(value);
    let verdict = verdicts.get(value);
    if (verdict === undefined) verdicts.set(value, (verdict = test(value)));
    return verdict;
  };
}

/**
 * The slots whose cell, written out, holds `text`: anywhere, or at its start. Both are compared
 * after `fold`, which must do nothing to ASCII but put it in lower case.
 */
export function keepContaining(
  slots: Slots,
  vector: Vector,
  text: string,
  where: 'anywhere' | 'start',
  fold = (it: string): string => it.toLowerCase(),
): Slots {
  const needle = fold(text);
  if (vector.type !== 'text' && !SPELLINGS[vector.type].test(needle)) return new Uint32Array(0);

  const inCell = (value: number): boolean => {
    const written = String(vector.decode(value));
    const cell = vector.dictionary ? fold(written) : written.toLowerCase();
    return where === 'start' ? cell.startsWith(needle) : cell.includes(needle);
  };
  const { dictionary } = vector;
  if (!dictionary) return keepValues(slots, vector, inCell);
  const units = Uint16Array.from(needle.split(''), (unit) => unit.charCodeAt(0));
  return keepValues(slots, vector, (code) =>
    isAscii(dictionary, code) ? inBytes(dictionary, code, units, where) : inCell(code),
  );
}

function isAscii({ bytes, starts, lengths }: Dictionary, code: number): boolean {
  const end = starts[code]! + lengths[code]!;
  for (let index = starts[code]!; index < end; index++) {
    if (bytes[index]! > MAX_ASCII) return false;
  }
  return true;
}

/** Searches without decoding, which would take most of the time. */
function inBytes(
  { bytes, starts, lengths }: Dictionary,
  code: number,
  needle: Uint16Array,
  where: 'anywhere' | 'start',
): boolean {
  const slack = lengths[code]! - needle.length;
  const last = starts[code]! + (where === 'start' ? Math.min(slack, 0) : slack);
  for (let start = starts[code]!; start <= last; start++) {
    let matched = 0;
    while (matched < needle.length && lowerAscii(bytes[start + matched]!) === needle[matched]) {
      matched++;
    }
    if (matched === needle.length) return true;
  }
  return false;
}
