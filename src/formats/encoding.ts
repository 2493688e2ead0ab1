import { chardet } from 'jschardet';
import { decode, encode, startsWith } from './bytes.ts';
import { FormatError, quote } from './errors.ts';
import type { ParsedFile } from './grid.ts';
import { ENCODINGS, type Encoding } from './options.ts';

const CHUNK_BYTES = 1 << 20;
const LINE_FEED = 0x0a;
const END_OF_FILE_MARK = 0x1a;

/** A text file as UTF-8 with no byte-order mark, whatever it was saved as. */
export interface Text extends Pick<ParsedFile, 'notices' | 'questions'> {
  bytes: Uint8Array;
  encoding: Encoding;
}

// Streaming also avoids a shortcut in Node 20 that reads Windows-1252 as Latin-1.
function* decodeChunks(bytes: Uint8Array, encoding: Encoding): Generator<string> {
  const decoder = new TextDecoder(encoding);
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true });
  }
  yield decoder.decode();
}

/**
 * What the detector may answer, by its names. The other encodings can only be chosen, since it takes
 * many Western files for them: `£` for `Ł`, `é` for `й`, and `ão` for a character of Big5.
 */
const DETECTED: Record<string, Encoding> = {
  ascii: 'utf-8',
  'utf-8': 'utf-8',
  'utf-8-sig': 'utf-8',
  'utf-16': 'utf-16le',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  cp1252: 'windows-1252',
  shift_jis_2004: 'shift_jis',
  gb18030: 'gb18030',
  cp949: 'euc-kr',
};

/** Where the last stretch of plain ASCII begins, which says nothing and is slow to examine. */
function asciiFrom(bytes: Uint8Array): number {
  let end = bytes.length;
  while (end > 0 && bytes[end - 1]! < 0x80) end--;
  return end;
}

/** Undefined if the detector takes the file for something other than text. */
function detectEncoding(bytes: Uint8Array): Encoding | undefined {
  const { encoding } = chardet.detect(bytes, {
    maxBytes: asciiFrom(bytes) + CHUNK_BYTES,
    includeEncodings: Object.keys(DETECTED),
    compatNames: false,
  });
  // It has one name for both byte orders.
  return encoding === 'utf-16' && bytes[0] === 0xfe ? 'utf-16be' : DETECTED[encoding ?? ''];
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

/** No Western word has four accented letters in a row, or UTF-8's pairs such as `Ã©`. */
const GARBLED: Partial<Record<Encoding, RegExp>> = {
  'utf-8': /\ufffd/,
  'windows-1252': /[À-ÿ]{4}|[ÂÃ][¡-¿]|â€|\p{L}[³¹¿]\p{L}|[\u0080-\u009f]/u,
};
/** A character with no meaning, or lone ones in Latin words and never two together. */
const GARBLED_EAST_ASIAN = /[\ufffd\p{Co}]|^(?![^]*[^\0-\x7f]{2})(?=[^]*[a-z][^\0-\x7f])/u;
const WORD = /[\p{L}\d.]{0,20}[^\0-\x7f][^\s,;|"]{0,20}/u;

/** Shows a word that the encoding affects, and asks if that is plainly not what was written. */
function doubtsAbout(bytes: Uint8Array, encoding: Encoding): Pick<Text, 'notices' | 'questions'> {
  if (asciiFrom(bytes) === 0) return {};
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(first - 20, 0);
  const text = decode(bytes.subarray(start, start + CHUNK_BYTES)).replace(/\ufffd$/, '');
  const garbled = (GARBLED[encoding] ?? GARBLED_EAST_ASIAN).exec(text);
  // A file may also hold that very character, from some earlier loss.
  if (
    encoding === 'utf-8' &&
    (!garbled || encode(text).length <= Math.min(bytes.length - start, CHUNK_BYTES))
  )
    return {};
  const word = quote(WORD.exec(text.slice(Math.max((garbled?.index ?? 0) - 8, 0)))?.[0] ?? '');
  if (garbled) {
    const choices = ENCODINGS.filter((name) => !name.startsWith('utf-16'))
      .toSorted((a, b) => Number(b === encoding) - Number(a === encoding))
      .map((value) => ({ value, label: value }));
    const message = `The encoding is ambiguous: read as ${encoding}, the file has ${word}.`;
    return { questions: [{ option: 'encoding', message, choices }] };
  }
  const message = `The file is not UTF-8, so it was read as ${encoding.replace(/^w/, 'W')}, which gives ${word}.`;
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
  const named = chosen ?? detectEncoding(file);
  const encoding = named ?? 'utf-8';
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
  const guessed = !chosen && (!named?.startsWith('utf-') || startsWith(file, 0xef, 0xbb, 0xbf));
  return { bytes, encoding, ...(guessed && doubtsAbout(bytes, encoding)) };
}
