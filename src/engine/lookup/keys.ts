import { matchKey } from '../../model/match-key.ts';
import type { Slots } from '../arrays.ts';
import { NONE } from '../store/interner.ts';
import { NumberIndex } from '../store/number-index.ts';
import type { Vector } from '../store/vector.ts';
import { INDEX_LIMIT } from '../summary/aggregates.ts';

/** PostgreSQL stores no text with this in it. */
const SEPARATOR = '\0';
const UNSEEN = -2;

/** A row's key as lookups compare it: text trimmed and without case. None if a part is blank. */
export function keyAt(vectors: Vector[], slot: number): string | undefined {
  let key: string | undefined;
  for (const { values, dictionary } of vectors) {
    const value = values[slot]!;
    if (Number.isNaN(value)) return undefined;
    const part = dictionary ? matchKey(dictionary.text(value)) : String(value);
    if (part === '') return undefined;
    key = key === undefined ? part : key + SEPARATOR + part;
  }
  return key;
}

/**
 * What `codeOf` gives for each row's key, or `NONE` for a row without one. Rows share few keys, so
 * it is asked once for each way that one is spelled.
 */
export function codesOfKeys(
  vectors: Vector[],
  slots: Slots,
  codeOf: (key: string) => number,
): Int32Array {
  const { spellings, end } = vectors.map((it) => spellingsOf(it, slots)).reduce(combine);
  const known = new Int32Array(end).fill(UNSEEN);
  for (let index = 0; index < slots.length; index++) {
    const spelling = spellings[index]!;
    if (known[spelling] === UNSEEN) {
      const key = keyAt(vectors, slots[index]!);
      known[spelling] = key === undefined ? NONE : codeOf(key);
    }
    spellings[index] = known[spelling]!;
  }
  return spellings;
}

/** For each row a number below `end`, which is the same for rows with the same cells. */
interface Spellings {
  spellings: Int32Array;
  end: number;
}

function spellingsOf({ values, dictionary }: Vector, slots: Slots): Spellings {
  const spellings = new Int32Array(slots.length);
  if (dictionary && dictionary.end <= slots.length) {
    // A blank is NaN, which is stored as 0.
    for (let index = 0; index < slots.length; index++)
      spellings[index] = values[slots[index]!]! + 1;
    return { spellings, end: dictionary.end + 1 };
  }
  const seen = new NumberIndex();
  for (let index = 0; index < slots.length; index++) {
    const value = values[slots[index]!]!;
    spellings[index] = seen.intern(Number.isNaN(value) ? Infinity : value);
  }
  return { spellings, end: seen.end };
}

function combine({ spellings }: Spellings, next: Spellings): Spellings {
  const pairs = new NumberIndex();
  for (let index = 0; index < spellings.length; index++) {
    spellings[index] = pairs.intern(spellings[index]! * INDEX_LIMIT + next.spellings[index]!);
  }
  return { spellings, end: pairs.end };
}
