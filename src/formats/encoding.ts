import { FormatError } from './errors.ts';
import type { ParsedFile } from './grid.ts';
import { ENCODINGS, type Encoding } from './options.ts';

const CHUNK_BYTES = 1 << 20;
const SAMPLE_BYTES = 1 << 16;
const LINE_FEED = 0x0a;
const END_OF_FILE_MARK = 0x1a;

/** A text file as UTF-8 with no byte-order mark, whatever it was saved as. */
export interface Text extends Pick<ParsedFile, 'notices' | 'questions'> {
  bytes: Uint8Array;
  encoding: Encoding;
}

export function startsWith(bytes: Uint8Array, ...signature: number[]): boolean {
  return signature.every((byte, index) => bytes[index] === byte);
}

export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function encode(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}

export function sampleOf(bytes: Uint8Array): string {
  return decode(bytes.subarray(0, SAMPLE_BYTES));
}

// Streaming also avoids a shortcut in Node 20 that reads Windows-1252 as Latin-1.
function* decodeChunks(bytes: Uint8Array, encoding: Encoding, fatal = false): Generator<string> {
  const decoder = new TextDecoder(encoding, { fatal });
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true });
  }
  yield decoder.decode();
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    const chunks = decodeChunks(bytes, 'utf-8', true);
    while (!chunks.next().done);
    return true;
  } catch {
    return false;
  }
}

function detectEncoding(bytes: Uint8Array): Encoding {
  if (startsWith(bytes, 0xff, 0xfe)) return 'utf-16le';
  if (startsWith(bytes, 0xfe, 0xff)) return 'utf-16be';

  // With no mark, UTF-16 shows in the zero half of each ASCII character.
  const sample = bytes.subarray(0, 4096);
  const zeros = (parity: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (odd > even * 4 + sample.length / 16) return 'utf-16le';
  if (even > odd * 4 + sample.length / 16) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

function toUtf8(bytes: Uint8Array, encoding: Encoding): Uint8Array {
  if (encoding === 'utf-8') return bytes;
  const chunks = Array.from(decodeChunks(bytes, encoding), encode);
  const joined = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

function withoutPadding(bytes: Uint8Array): Uint8Array {
  let start = 0;
  while (startsWith(bytes.subarray(start), 0xef, 0xbb, 0xbf)) start += 3;
  const last = bytes.findLastIndex((byte) => byte !== 0 && byte !== END_OF_FILE_MARK);
  return bytes.subarray(start, last + 1);
}

/** Western words never have four accented letters in a row, nor UTF-8's pairs such as `Ã©`. */
const NOT_WESTERN =
  /[À-ÿ]{4}|[ÂÃ][¡-¿]|â€|^ï»¿|\p{L}[³¹¿]\p{L}|[\u0081\u008d\u008f\u0090\u009d]|(?:[ƒ‚].){3}/u;

/** Any bytes are valid Windows-1252, so falling back to it is a guess. */
function doubtsAbout(bytes: Uint8Array): Pick<Text, 'notices' | 'questions'> {
  for (const chunk of decodeChunks(bytes, 'utf-8')) {
    if (!NOT_WESTERN.test(chunk)) continue;
    const choices = ENCODINGS.filter((name) => !name.startsWith('utf-16'))
      .toSorted((a, b) => Number(a === 'utf-8') - Number(b === 'utf-8'))
      .map((value) => ({ value, label: value }));
    const message = 'The encoding is ambiguous: not UTF-8, and garbled as Windows-1252.';
    return { questions: [{ option: 'encoding', message, choices }] };
  }
  const message = 'The file is not UTF-8, so it was read as Windows-1252.';
  return { notices: [{ code: 'encoding', message, option: 'encoding' }] };
}

/** Text copied from a chat or a README comes in a Markdown fence. Its lines keep their numbers. */
function withoutFence(bytes: Uint8Array): Uint8Array {
  const opening = /^```\w*(?=[\r\n])/.exec(decode(bytes.subarray(0, 20)))?.[0];
  if (!opening) return bytes;
  const closing = /\n```\s*$/.exec(decode(bytes.subarray(-20)))?.[0] ?? '';
  return bytes.subarray(opening.length, bytes.length - closing.length);
}

export function readText(file: Uint8Array, chosen?: Encoding): Text {
  const encoding = chosen ?? detectEncoding(file);
  const bytes = withoutFence(withoutPadding(toUtf8(file, encoding)));
  const zero = bytes.indexOf(0);
  if (zero >= 0) {
    const line = bytes
      .subarray(0, zero)
      .reduce((count, byte) => count + Number(byte === LINE_FEED), 1);
    throw new FormatError({
      code: 'unsupported',
      problem: `Line ${line} has a null byte, so the file is binary, damaged or not in ${encoding}.`,
      advice: 'Save it as CSV in UTF-8, or as XLSX.',
      line,
    });
  }
  const guessed = !chosen && encoding === 'windows-1252';
  return { bytes, encoding, ...(guessed && doubtsAbout(bytes)) };
}
