import { matchKey } from '../../model/match-key.ts';
import { keep, upTo, type Slots } from '../arrays.ts';
import { gather } from '../passes.ts';
import { Dictionary } from '../store/dictionary.ts';
import { NONE } from '../store/interner.ts';
import { NumberIndex } from '../store/number-index.ts';
import type { Vector } from '../store/vector.ts';
import { INDEX_LIMIT } from '../summary/aggregates.ts';

/** PostgreSQL stores no text with this in it. */
const SEPARATOR = '\0';

/** A row's key as lookups compare it: text trimmed and without case. None if a part is blank. */
export function keyAt(vectors: Vector[], slot: number): string | undefined {
  let key: string | undefined;
  for (const vector of vectors) {
    const { dictionary } = vector;
    const value = vector.at(slot);
    if (Number.isNaN(value)) return undefined;
    const part = dictionary ? matchKey(dictionary.text(value)) : String(value);
    if (part === '') return undefined;
    key = key === undefined ? part : key + SEPARATOR + part;
  }
  return key;
}

/**
 * What `codeOf` gives for each row's key, or `NONE` for a row without one. Rows share few keys, so
 * it is asked once for each way that one is spelled, and perhaps for some that other rows have.
 */
export function codesOfKeys(
  vectors: Vector[],
  slots: Slots,
  codeOf: (key: string) => number,
): Int32Array {
  const { dictionary, values } = vectors[0]!;
  if (vectors.length === 1 && dictionary && dictionary.end <= slots.length) {
    const codes = new Int32Array(dictionary.end + 1).fill(NONE);
    for (const text of dictionary.indexes()) {
      const key = matchKey(dictionary.text(text));
      if (key !== '') codes[text + 1] = codeOf(key);
    }
    return gather(codes, values, vectors[0]!.placesOf(slots));
  }

  const spellings = vectors.map((it) => spellingsOf(it, slots)).reduce(combine);
  const codes: number[] = [];
  return spellings.map((spelling, index) => {
    if (spelling === codes.length) {
      const key = keyAt(vectors, slots[index]!);
      codes.push(key === undefined ? NONE : codeOf(key));
    }
    return codes[spelling]!;
  });
}

/** Numbers the rows' cells from 0, in order of first appearance. */
function spellingsOf(vector: Vector, slots: Slots): Int32Array {
  const spellings = new Int32Array(slots.length);
  const seen = new NumberIndex();
  for (let index = 0; index < slots.length; index++) {
    const value = vector.at(slots[index]!);
    spellings[index] = seen.intern(Number.isNaN(value) ? Infinity : value);
  }
  return spellings;
}

function combine(first: Int32Array, second: Int32Array): Int32Array {
  const pairs = new NumberIndex();
  return first.map((spelling, index) => pairs.intern(spelling * INDEX_LIMIT + second[index]!));
}

/** The slots whose first cell fits a key, by a look at every row. `spellings` spares one at every text. */
export function scanFor(key: string, [first]: Vector[], spellings?: number[]): number[] {
  const { dictionary } = first!;
  const [part] = key.split(SEPARATOR);
  if (!dictionary) return slotsHolding([Number(part)], first!);
  return slotsHolding(spellings ?? textsSpelling(part!, dictionary), first!);
}

function textsSpelling(key: string, texts: Dictionary): Uint32Array {
  const sought = new Dictionary();
  sought.intern(key);
  return keep(texts.indexes(), (text) => sought.findKey(texts, text) !== NONE);
}

export function placesHolding(wanted: Iterable<number>, values: Vector['values']): number[] {
  const places: number[] = [];
  for (const value of wanted) {
    for (let place = -1; (place = values.indexOf(value, place + 1)) >= 0;) places.push(place);
  }
  return places;
}

function slotsHolding(wanted: Iterable<number>, { values, key }: Vector): number[] {
  const places = placesHolding(wanted, values);
  if (!key) return places;
  const texts = new Set(places.map((place) => place - 1));
  return Array.from(keep(upTo(key.values.length), (slot) => texts.has(key.at(slot))));
}
