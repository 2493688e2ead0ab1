import { sampleOf, startsWith } from './bytes.ts';
import { FormatError } from './errors.ts';

const SAVE_AS = 'Open it in a spreadsheet program and save it as XLSX or CSV.';

function unsupported(what: string, advice: string): FormatError {
  return new FormatError({ code: 'unsupported', problem: `The file is ${what}.`, advice });
}

/** Office keeps both old workbooks and encrypted new ones in its compound file format. */
function compoundFileError(bytes: Uint8Array): FormatError {
  const asText = new TextDecoder('utf-16le');
  const ends = [bytes.subarray(0, 1 << 20), bytes.subarray(-(1 << 20))];
  if (ends.some((end) => /Encrypt(?:edPackage|ionInfo)/.test(asText.decode(end))))
    return encrypted();
  const problem = 'The file is in the old Excel format (.xls), or is another old Office document.';
  return new FormatError({ code: 'old-xls', problem, advice: SAVE_AS });
}

export function encrypted(): FormatError {
  return new FormatError({
    code: 'encrypted',
    problem: 'The workbook is password-protected.',
    advice: 'Open it, remove the password and save it again.',
  });
}

/** A file's first ASCII characters, which are the same in every encoding but for UTF-16's zeros. */
function asciiStart(bytes: Uint8Array): string {
  return sampleOf(bytes.subarray(0, 4096)).replaceAll(/[\0\ufeff\ufffd]/g, '');
}

/** Names the kinds of file that people mistake for a table. */
export function refuseForeignFile(bytes: Uint8Array): void {
  if (startsWith(bytes, 0xd0, 0xcf, 0x11, 0xe0)) throw compoundFileError(bytes);
  if (startsWith(bytes, 0x1f, 0x8b)) throw unsupported('a gzip archive', 'Unpack it first.');
  if (startsWith(bytes, 0x89, 0x50, 0x4e, 0x47) || startsWith(bytes, 0xff, 0xd8, 0xff)) {
    throw unsupported('an image', 'Export the data as CSV or XLSX instead.');
  }
  const start = asciiStart(bytes);
  if (start.startsWith('%PDF-'))
    throw unsupported('a PDF', 'Export the data as CSV or XLSX instead.');
  if (/^\s*<(?:\?xml|!doctype|!--|html|head|meta|table|body|svg)/i.test(start)) {
    throw unsupported('HTML or XML', SAVE_AS);
  }
}

export function isZip(bytes: Uint8Array): boolean {
  return startsWith(bytes, 0x50, 0x4b, 3, 4) || startsWith(bytes, 0x50, 0x4b, 5, 6);
}

const COMMENTS = String.raw`(?:\s|//.*[\r\n]|/\*(?:[^*]|\*(?!/))*\*/)*`;
/** More than a bracket, since a CSV file may start `[Order id],` or `{name},`. */
const JSON_START = new RegExp(
  String.raw`^${COMMENTS}(?:\{${COMMENTS}(?:["'}]|\w+\s*:|$)|\[${COMMENTS}(?:[[{"]|\]\s*$|$|(?:-?[\d.]+|true|false|null)\s*(?:,|\]\s*$)))`,
);

export function isJson(bytes: Uint8Array): boolean {
  return JSON_START.test(asciiStart(bytes).replace(/^```\w*/, ''));
}
