import { printParseErrorCode, visit, type JSONVisitor } from 'jsonc-parser';
import { LIMITS } from '../../model/limits.ts';
import { FormatError, tooManyColumns } from '../errors.ts';
import type { RawCell } from '../grid.ts';

/** A wrapper's own keys become no columns, so a record may have more, but not without end. */
const MOST_VALUES = LIMITS.rows;

/** Where a stretch of the text starts. */
export interface Place {
  offset: number;
  line: number;
}

/** A list inside a record, left unparsed. */
export interface List extends Place {
  end: number;
  /** What its first item is. */
  holds?: 'object' | 'array' | 'value';
}

/** One row's worth of JSON, flattened: an object's leaves by dotted path, or an array's items. */
export interface JsonRecord extends Place {
  kind: 'object' | 'array' | 'value';
  keys: string[];
  /** The keys in their parts. Only the first value of a file has them, as it may be a wrapper. */
  paths?: string[][];
  values: (RawCell | List)[];
  end: number;
  /** Whether it is an item of an outer list. */
  listed: boolean;
}

function badJson(code: string, line: number, atEnd: boolean, rowLine = line): FormatError {
  const row = rowLine < line ? `, in the object that starts on line ${rowLine}` : '';
  const cause = code.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
  return new FormatError({
    code: 'bad-json',
    problem: `The JSON is not valid on line ${line}${row}: ${atEnd ? 'it ends too early' : cause}.`,
    advice: atEnd
      ? 'It may have been cut off; export or send it again.'
      : 'Correct it and try again.',
    line,
  });
}

function tooDeep(line: number): FormatError {
  return new FormatError({
    code: 'too-deep',
    problem: `On line ${line} the JSON is nested deeper than the limit of ${LIMITS.jsonDepth} levels.`,
    advice: 'Flatten it first.',
    line,
  });
}

/**
 * Turns the parser's events into records. `JSON.parse` will not do: it rounds long ids, moves keys
 * such as "2024" to the front, knows no lines, and needs the whole document as objects at once.
 */
class RecordReader {
  readonly #text: string;
  readonly #onRecord: (record: JsonRecord) => void;
  #origin: Place = { offset: 0, line: 1 };
  #next?: Place;
  #depth = 0;
  #listed = false;
  #record?: JsonRecord;
  /** The path of each open object in the record, and of the value that comes next. */
  readonly #prefixes: string[] = [];
  #key = '';
  readonly #path: string[] = [];
  #skipped?: { list: List; depth: number };

  constructor(text: string, onRecord: (record: JsonRecord) => void) {
    this.#text = text;
    this.#onRecord = onRecord;
  }

  /** Reads one top-level value, and returns the place of the next if there is one. */
  read(origin: Place): Place | undefined {
    this.#origin = origin;
    this.#next = undefined;
    const options = { allowTrailingComma: true, allowEmptyContent: true };
    visit(this.#text.slice(origin.offset), this.#visitor, options);
    return this.#next;
  }

  readonly #visitor: JSONVisitor = {
    onObjectBegin: (offset, _, line) => this.#open('object', this.#place(offset, line)),
    onArrayBegin: (offset, _, line) => this.#open('array', this.#place(offset, line)),
    onObjectEnd: (offset) => this.#close(offset),
    onArrayEnd: (offset) => this.#close(offset),
    onObjectProperty: (key) => {
      if (this.#skipped) return;
      this.#key = (this.#prefixes.at(-1) ?? '') + key;
      if (this.#record?.paths) this.#path.splice(this.#prefixes.length - 1, Infinity, key);
    },
    onLiteralValue: (value: RawCell, offset, length, line) => {
      const inexact = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
      const start = this.#origin.offset + offset;
      this.#value(inexact ? this.#text.slice(start, start + length) : (value ?? ''), offset, line);
    },
    onError: (error, offset, _, line) => {
      const place = this.#place(offset, line);
      const code = printParseErrorCode(error);
      if (code !== 'EndOfFileExpected') {
        throw badJson(code, place.line, place.offset >= this.#text.length, this.#record?.line);
      }
      // Some programs end each line of NDJSON with a comma.
      this.#next =
        this.#text[place.offset] === ',' ? { ...place, offset: place.offset + 1 } : place;
    },
  };

  #place(offset: number, line: number): Place {
    return { offset: this.#origin.offset + offset, line: this.#origin.line + line };
  }

  #open(kind: 'object' | 'array', { offset, line }: Place): void {
    if (++this.#depth > LIMITS.jsonDepth) throw tooDeep(line);
    if (this.#depth === 1) this.#listed = kind === 'array';

    if (this.#skipped) {
      this.#skipped.list.holds ??= kind;
    } else if (!this.#record) {
      if (this.#depth === 1 && this.#listed) return;
      this.#record = {
        kind,
        offset,
        line,
        end: offset,
        keys: [],
        paths: this.#origin.offset === 0 && !this.#listed ? [] : undefined,
        values: [],
        listed: this.#listed,
      };
      this.#prefixes.push('');
    } else if (kind === 'object' && this.#record.kind === 'object') {
      this.#prefixes.push(`${this.#key}.`);
    } else {
      this.#skipped = { list: { offset, line, end: offset }, depth: this.#depth };
    }
  }

  #close(offset: number): void {
    const depth = this.#depth--;
    if (this.#skipped) {
      if (this.#skipped.depth !== depth) return;
      this.#add({ ...this.#skipped.list, end: this.#origin.offset + offset + 1 });
      this.#skipped = undefined;
    } else if (this.#record) {
      this.#prefixes.pop();
      if (this.#prefixes.length > 0) return;
      this.#record.end = this.#origin.offset + offset + 1;
      this.#onRecord(this.#record);
      this.#record = undefined;
    }
  }

  #value(value: RawCell, offset: number, line: number): void {
    if (this.#skipped) this.#skipped.list.holds ??= 'value';
    else if (this.#record) this.#add(value);
    else if (this.#depth === 0)
      throw badJson('ObjectExpected', this.#place(offset, line).line, false);
    else if (value !== '') {
      const place = this.#place(offset, line);
      this.#onRecord({
        kind: 'value',
        ...place,
        end: place.offset,
        keys: ['value'],
        values: [value],
        listed: true,
      });
    }
  }

  #add(value: RawCell | List): void {
    if (!this.#record) return;
    this.#record.keys.push(this.#key);
    this.#record.paths?.push([...this.#path]);
    if (this.#record.values.push(value) > MOST_VALUES) throw tooManyColumns(this.#record.line);
  }
}

/** Reads each top-level object, and each item of a top-level list. Returns how many values it met. */
export function readRecords(
  text: string,
  from: Place,
  onRecord: (record: JsonRecord) => void,
): number {
  const reader = new RecordReader(text, onRecord);
  let count = 0;
  for (let next: Place | undefined = from; next; next = reader.read(next)) count++;
  return count;
}

export function readList(text: string, list: List, onRecord: (record: JsonRecord) => void): void {
  readRecords(text.slice(0, list.end), list, onRecord);
}

/** Parses no further than it must. */
export function firstRecord(text: string, list: List): JsonRecord | undefined {
  let first: JsonRecord | undefined;
  const enough = new Error();
  try {
    readList(text, list, (record) => {
      first = record;
      throw enough;
    });
  } catch (error) {
    if (error !== enough) throw error;
  }
  return first;
}
