import { withRoom } from '../arrays.ts';
import { lowerAscii, MAX_ASCII, type Dictionary } from '../store/dictionary.ts';
import { sortByNumber } from './radix-sort.ts';

/** As many bytes as a float holds exactly. */
const CHUNK_BYTES = 6;
const MIN_RADIX_TEXTS = 16;
const encoder = new TextEncoder();

/** Without case and accents. */
function fold(text: string): string {
  return text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

/** Orders by code point, which `<` does not beyond the first 65,536. */
export function compareCodePoints(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

export function compareTexts(a: string, b: string): number {
  return compareCodePoints(fold(a), fold(b)) || compareCodePoints(a, b);
}

/**
 * The order of texts: without case and accents, then exactly. It is the same in every browser,
 * and unlike a collator it lets millions of texts be sorted by their bytes.
 */
export function compareCodes(dictionary: Dictionary, a: number, b: number): number {
  const { bytes, starts, lengths } = dictionary;
  const shared = Math.min(lengths[a]!, lengths[b]!);
  for (let index = 0; index < shared; index++) {
    const left = bytes[starts[a]! + index]!;
    const right = bytes[starts[b]! + index]!;
    if (left > MAX_ASCII || right > MAX_ASCII) break;
    const difference = lowerAscii(left) - lowerAscii(right);
    if (difference !== 0) return difference;
  }
  return compareTexts(dictionary.text(a), dictionary.text(b));
}

/** The texts without case and accents, end to end; the one at `index` ends where the next starts. */
function foldAll(dictionary: Dictionary, codes: Uint32Array): [Uint8Array, Uint32Array] {
  let folded = new Uint8Array(0);
  const starts = new Uint32Array(codes.length + 1);
  codes.forEach((code, index) => {
    const [from, to] = [dictionary.starts[code]!, starts[index]!];
    let length = dictionary.lengths[code]!;
    let bits = 0;
    folded = withRoom(folded, to + length * 3);
    for (let offset = 0; offset < length; offset++) {
      bits |= folded[to + offset] = lowerAscii(dictionary.bytes[from + offset]!);
    }
    if (bits > MAX_ASCII) {
      length = encoder.encodeInto(fold(dictionary.text(code)), folded.subarray(to)).written;
    }
    starts[index + 1] = to + length;
  });
  return [folded, starts];
}

/** Each of these codes' place in the order of `compareCodes`, by code. */
export function rankCodes(dictionary: Dictionary, codes: Uint32Array): Uint32Array {
  const [folded, starts] = foldAll(dictionary, codes);
  const chunkAt = (index: number, depth: number): number => {
    const start = starts[index]! + depth;
    let chunk = 0;
    for (let at = start; at < start + CHUNK_BYTES; at++) {
      chunk = chunk * 256 + (at < starts[index + 1]! ? folded[at]! : 0);
    }
    return chunk;
  };
  const compareFrom = (depth: number) => (a: number, b: number) => {
    for (let at = depth; ; at += CHUNK_BYTES) {
      const chunk = chunkAt(a, at);
      const difference = chunk - chunkAt(b, at);
      if (difference !== 0) return difference;
      if (chunk === 0) return compareCodes(dictionary, codes[a]!, codes[b]!);
    }
  };

  // Sorts by the first chunk, then each run of ties by its next chunk, and so on.
  const order = codes.map((_, index) => index);
  const runs = [{ run: order, depth: 0 }];
  for (let next = runs.pop(); next; next = runs.pop()) {
    const { run, depth } = next;
    sortByNumber(run, (index) => chunkAt(index, depth));
    for (let start = 0, end = 1; start < run.length; start = end++) {
      const chunk = chunkAt(run[start]!, depth);
      while (end < run.length && chunkAt(run[end]!, depth) === chunk) end++;
      if (end - start === 1) continue;
      const ties = run.subarray(start, end);
      if (ties.length < MIN_RADIX_TEXTS || chunk === 0) ties.sort(compareFrom(depth));
      else runs.push({ run: ties, depth: depth + CHUNK_BYTES });
    }
  }

  const ranks = new Uint32Array(dictionary.end);
  order.forEach((index, rank) => (ranks[codes[index]!] = rank));
  return ranks;
}
