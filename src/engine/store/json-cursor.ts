import { decimalOf, EXACT_DIGITS } from '../../model/decimal.ts';

export const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
export const [COMMA, COLON] = [0x2c, 0x3a];
const [SPACE, QUOTE, BACKSLASH] = [0x20, 0x22, 0x5c];
const [MINUS, POINT, ZERO, NINE] = [0x2d, 0x2e, 0x30, 0x39];

const decoder = new TextDecoder();

/** Walks well-formed JSON as UTF-8. It finds where each value lies, and decodes only on request. */
export class JsonCursor {
  readonly bytes: Uint8Array;
  /** The last value passed lies from here up to `end`. */
  start = 0;
  end = 0;
  /** Whether it was a string that has no escapes, and so means its bytes. */
  isPlainString = false;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  /** Passes this punctuation if it comes next. */
  skip(mark: number): boolean {
    if (this.#peek() !== mark) return false;
    this.end++;
    return true;
  }

  expect(mark: number): void {
    if (!this.skip(mark))
      throw new SyntaxError(`Expected ${String.fromCharCode(mark)} at ${this.end}.`);
  }

  /** Passes a string, a number, a boolean or null. */
  passValue(): void {
    const { bytes } = this;
    const isString = this.#peek() === QUOTE;
    let at = (this.start = this.end);
    this.isPlainString = isString;
    if (isString) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) {
        if (bytes[at] !== BACKSLASH) continue;
        this.isPlainString = false;
        at++;
      }
      at++;
    } else {
      while (at < bytes.length && !endsValue(bytes[at]!)) at++;
    }
    this.end = at;
  }

  /** Whether the last value is written as exactly these bytes. */
  is(written: Uint8Array): boolean {
    const { bytes, start } = this;
    if (this.end - start !== written.length) return false;
    for (let index = 0; index < written.length; index++) {
      if (bytes[start + index] !== written[index]) return false;
    }
    return true;
  }

  written(): Uint8Array {
    return this.bytes.subarray(this.start, this.end);
  }

  value(): unknown {
    return JSON.parse(decoder.decode(this.written()));
  }

  /** The last value, if it is a number of a few digits with no exponent. Otherwise NaN. */
  shortNumber(): number {
    const { bytes, end } = this;
    const isNegative = bytes[this.start] === MINUS;
    const start = this.start + Number(isNegative);
    if (end === start || end - start > EXACT_DIGITS) return NaN;
    let digits = 0;
    let decimals = 0;
    for (let at = start; at < end; at++) {
      const byte = bytes[at]!;
      if (byte >= ZERO && byte <= NINE) digits = digits * 10 + (byte - ZERO);
      else if (byte === POINT) decimals = end - at - 1;
      else return NaN;
    }
    return decimalOf(digits, decimals, isNegative);
  }

  #peek(): number | undefined {
    while (this.bytes[this.end]! <= SPACE) this.end++;
    return this.bytes[this.end];
  }
}

function endsValue(byte: number): boolean {
  return byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_LIST || byte <= SPACE;
}
