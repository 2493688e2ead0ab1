const NEIGHBOURS = 8;
const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

/** Spreads every bit of a word over all the others. */
function mix(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

export function hashNumber(value: number): number {
  float[0] = value;
  return mix(Math.imul(words[0]!, 0x9e3779b1) ^ words[1]!);
}

// Ids and keys tend to count up. These two keep neighbours side by side in a table, so that a run
// of them costs one cache miss rather than one each.

export function hashKey(key: number): number {
  const place = key & (NEIGHBOURS - 1);
  return hashNumber(key - place) + place;
}

export function hashBytes(bytes: Uint8Array, start: number, length: number): number {
  if (length === 0) return 0;
  const last = start + length - 1;
  let hash = length;
  for (let index = start; index < last; index++) hash = Math.imul(hash ^ bytes[index]!, 0x01000193);
  return (mix(hash) + bytes[last]!) | 0;
}

/** Of 52 bits. The database keeps these for alerts, so it must never change. */
export function hashText(text: string): number {
  let [high, low] = [0x811c9dc5, 0x9e3779b1];
  for (let index = 0; index < text.length; index++) {
    high = Math.imul(high ^ text.charCodeAt(index), 0x01000193);
    low = mix(low ^ text.charCodeAt(index));
  }
  return (mix(high) >>> 12) * 2 ** 32 + (low >>> 0);
}
