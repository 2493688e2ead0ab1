import { matchKey } from '../../model/match-key.ts';
import { withRoom } from '../arrays.ts';
import { hashBytes } from './hash.ts';
import { Interner, NONE, type InternerState } from './interner.ts';

export const MAX_ASCII = 0x7f;
const SPACE = 0x20;
/** Enough for a column of categories; a column of keys is decoded when it is read. */
const DECODED_CODES = 4096;
const SHORT_TEXT_BYTES = 12;
const MIN_GARBAGE_BYTES = 4096;
/** Later keys tend to be longer than the first. */
const SPARE_BYTES = 1.25;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export interface DictionaryState extends InternerState {
  bytes: Uint8Array;
  starts: Uint32Array;
  lengths: Uint32Array;
  hashes: Int32Array;
  garbage: number;
}

export function lowerAscii(byte: number): number {
  return byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
}

/** Gives each distinct text a code. The texts lie end to end in one array, as UTF-8. */
export class Dictionary extends Interner {
  bytes: Uint8Array = new Uint8Array(0);
  starts: Uint32Array = new Uint32Array(0);
  lengths: Uint32Array = new Uint32Array(0);
  /** Kept so that probing and rehashing need not fetch the texts from all over memory. */
  #hashes: Int32Array = new Int32Array(0);
  #used = 0;
  #garbage = 0;
  readonly #decoded: (string | undefined)[] = [];

  text(code: number): string {
    if (code >= DECODED_CODES) return this.#decode(code);
    return (this.#decoded[code] ??= this.#decode(code));
  }

  /** The text's code, or `NONE`. */
  find(text: string): number {
    return this.#findStaged(this.#stage(text));
  }

  /** The code of the `matchKey` of another dictionary's text, or `NONE`. */
  findKey(texts: Dictionary, code: number): number {
    return this.#findStaged(this.#stageKey(texts, code));
  }

  /** Counts one more use of that key and gives its code. An empty key is `NONE`, and not counted. */
  internKey(texts: Dictionary, code: number): number {
    const length = this.#stageKey(texts, code);
    return length === 0 ? NONE : this.#internStaged(length);
  }

  /** Counts one more use of a text and gives its code. */
  intern(text: string): number {
    return this.#internStaged(this.#stage(text));
  }

  /** The same for a text that is still UTF-8. */
  internBytes(source: Uint8Array, start: number, end: number): number {
    const length = end - start;
    if (this.#used + length > this.bytes.length)
      this.bytes = withRoom(this.bytes, this.#used + length);
    const { bytes } = this;
    for (let from = start, to = this.#used; from < end;) bytes[to++] = source[from++]!;
    return this.#internStaged(length);
  }

  /** Makes room for so many texts in all, as long as those that it has. */
  reserve(count: number): void {
    if (count <= this.starts.length) return;
    this.bytes = withRoom(this.bytes, Math.ceil((this.#used / this.size) * count * SPARE_BYTES));
    this.#reserveCodes(count);
    this.reserveIndexes(count);
  }

  #reserveCodes(count: number): void {
    this.starts = withRoom(this.starts, count);
    this.lengths = withRoom(this.lengths, count);
    this.#hashes = withRoom(this.#hashes, count);
  }

  #findStaged(length: number): number {
    return this.table[this.#probe(hashBytes(this.bytes, this.#used, length), length)]!;
  }

  #internStaged(length: number): number {
    const hash = hashBytes(this.bytes, this.#used, length);
    const position = this.#probe(hash, length);
    const known = this.table[position]!;
    if (known !== NONE) return this.retain(known);

    const code = this.claim(position);
    if (code === this.starts.length) this.#reserveCodes(this.end);
    this.#hashes[code] = hash;
    this.starts[code] = this.#used;
    this.lengths[code] = length;
    this.#used += length;
    this.growIfCrowded();
    return code;
  }

  override release(code: number): boolean {
    if (!super.release(code)) return false;
    if (code < DECODED_CODES) this.#decoded[code] = undefined;
    this.#garbage += this.lengths[code]!;
    if (this.#garbage > Math.max(this.#used / 2, this.end, MIN_GARBAGE_BYTES)) this.#compact();
    return true;
  }

  save(): DictionaryState {
    return {
      ...this.saveIndexes(),
      bytes: this.bytes.slice(0, this.#used),
      starts: this.starts.slice(0, this.end),
      lengths: this.lengths.slice(0, this.end),
      hashes: this.#hashes.slice(0, this.end),
      garbage: this.#garbage,
    };
  }

  load(state: DictionaryState): void {
    this.loadIndexes(state);
    this.bytes = state.bytes;
    this.starts = state.starts;
    this.lengths = state.lengths;
    this.#hashes = state.hashes;
    this.#used = state.bytes.length;
    this.#garbage = state.garbage;
  }

  protected hashAt(code: number): number {
    return this.#hashes[code]!;
  }

  /** Writes a text after the last one, where it stays if it is new, and gives its length. */
  #stage(text: string): number {
    const start = this.#used;
    const furthest = start + text.length * 3;
    if (furthest > this.bytes.length) this.bytes = withRoom(this.bytes, furthest);
    const { bytes } = this;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit > MAX_ASCII) return encoder.encodeInto(text, bytes.subarray(start)).written;
      bytes[start + index] = unit;
    }
    return text.length;
  }

  /** Most keys are ASCII with nothing to trim, and decoding them would take most of the time. */
  #stageKey(texts: Dictionary, code: number): number {
    const start = texts.starts[code]!;
    const length = texts.lengths[code]!;
    const used = this.#used;
    if (used + length > this.bytes.length) this.bytes = withRoom(this.bytes, used + length);
    for (let index = 0; index < length; index++) {
      const byte = texts.bytes[start + index]!;
      const isOuterSpace = byte <= SPACE && (index === 0 || index === length - 1);
      if (byte > MAX_ASCII || isOuterSpace) return this.#stage(matchKey(texts.text(code)));
      this.bytes[used + index] = lowerAscii(byte);
    }
    return length;
  }

  #probe(hash: number, length: number): number {
    const mask = this.table.length - 1;
    for (let position = hash & mask; ; position = (position + 1) & mask) {
      const code = this.table[position]!;
      if (code === NONE) return position;
      if (this.#hashes[code] === hash && this.#isStaged(code, length)) return position;
    }
  }

  #isStaged(code: number, length: number): boolean {
    if (this.lengths[code] !== length) return false;
    const { bytes } = this;
    const start = this.starts[code]!;
    for (let index = 0; index < length; index++) {
      if (bytes[start + index] !== bytes[this.#used + index]) return false;
    }
    return true;
  }

  #decode(code: number): string {
    const start = this.starts[code]!;
    const end = start + this.lengths[code]!;
    // Calling the decoder costs more than spelling out a short text.
    let text = '';
    let index = start;
    if (end - start <= SHORT_TEXT_BYTES) {
      while (index < end && this.bytes[index]! <= MAX_ASCII) {
        text += String.fromCharCode(this.bytes[index++]!);
      }
    }
    return index === end ? text : decoder.decode(this.bytes.subarray(start, end));
  }

  #compact(): void {
    const bytes = new Uint8Array(this.#used - this.#garbage);
    let used = 0;
    for (const code of this.indexes()) {
      const start = this.starts[code]!;
      const end = start + this.lengths[code]!;
      this.starts[code] = used;
      for (let index = start; index < end; index++) bytes[used++] = this.bytes[index]!;
    }
    this.bytes = bytes;
    this.#used = used;
    this.#garbage = 0;
  }
}
