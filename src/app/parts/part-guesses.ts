import type { Column } from '../../model/column.ts';

const PART_COLUMN = /^(?:depot|branch|store|shop|site|office|location|warehouse|team|region)\b/i;
/** Words of a file's name that say when or what it is, rather than whose. */
const PLAIN_WORD =
  /^(?:\d+|w|wk|week|weekly|month|q|v|copy|final|new|corrected|fixed|export|report|data|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)$/;

export function likeliestPartColumn<C extends Pick<Column, 'name'>>(columns: C[]): C | undefined {
  return columns.find(({ name }) => PART_COLUMN.test(name));
}

function wordsOf(text: string): string[] {
  return (
    text
      .normalize('NFC')
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
      .match(/[\p{L}\p{M}]+|\d+/gu) ?? []
  );
}

function plain(word: string): string {
  return word.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

function stemOf(fileName: string): string {
  return fileName.replace(/\.\w{1,6}$/, '');
}

/**
 * The one part that a file is named after: `Lyon Sud` rather than `Lyon`. A part that is only a
 * number must follow its column's name, as in `store 12`, or every week 12 would be its file.
 */
export function partNamedIn(fileName: string, parts: string[], column: string): string | undefined {
  const phrase = (text: string): string => ` ${wordsOf(text).map(plain).join(' ')} `;
  const named = parts.filter((part) =>
    phrase(stemOf(fileName)).includes(phrase(/\p{L}/u.test(part) ? part : `${column} ${part}`)),
  );
  const fullest = named.filter(
    (part) => !named.some((other) => other !== part && phrase(other).includes(phrase(part))),
  );
  return fullest.length === 1 ? fullest[0] : undefined;
}

/** A name for a new part: what this file's name has that the dataset's and earlier files' lack. */
export function newPartNameIn(fileName: string, otherNames: string[]): string {
  const seen = new Set(otherNames.flatMap((name) => wordsOf(stemOf(name)).map(plain)));
  return wordsOf(stemOf(fileName))
    .filter((word) => !seen.has(plain(word)) && !PLAIN_WORD.test(plain(word)))
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join(' ');
}
