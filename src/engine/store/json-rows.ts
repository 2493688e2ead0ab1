// Loads rows straight from JSON's bytes. Parsing a million of them into objects and strings, only
// to turn those into numbers and bytes again, takes about half as long again.
import type { Cell } from '../../model/row.ts';
import { Dictionary } from './dictionary.ts';
import {
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  JsonCursor,
  OPEN_LIST,
  OPEN_OBJECT,
} from './json-cursor.ts';
import type { RowStore } from './row-store.ts';
import type { Vector } from './vector.ts';

/** Writes the cursor's last value into a blank cell. */
class ColumnWriter {
  /** The column's id as the JSON spells it. */
  readonly name: Uint8Array;
  readonly #vector: Vector | undefined;
  /** Days and booleans are few, so each spelling is decoded once. */
  readonly #spellings = new Dictionary();
  readonly #meanings: number[] = [];

  constructor(name: Uint8Array, vector: Vector | undefined) {
    this.name = name;
    this.#vector = vector;
  }

  write(slot: number, json: JsonCursor): void {
    const vector = this.#vector;
    if (!vector) return;
    const value = Number.isNaN(vector.values[slot]) ? this.#quickly(vector, json) : NaN;
    if (Number.isNaN(value)) vector.setCell(slot, json.value() as Cell);
    else vector.values[slot] = value;
  }

  /** NaN for what takes the general way. */
  #quickly(vector: Vector, json: JsonCursor): number {
    const { bytes, start, end } = json;
    if (vector.dictionary) {
      return json.isPlainString ? vector.dictionary.internBytes(bytes, start + 1, end - 1) : NaN;
    }
    if (vector.type === 'number') return json.shortNumber();
    if (vector.type === 'datetime') return NaN;
    const spelling = this.#spellings.internBytes(bytes, start, end);
    return (this.#meanings[spelling] ??= vector.encode(json.value() as Cell));
  }
}

class RowLoader {
  readonly #store: RowStore;
  readonly #json: JsonCursor;
  readonly #names = new Dictionary();
  readonly #writers: ColumnWriter[] = [];
  /** The last row's writers, in its order, which the next row most likely shares. */
  readonly #lastOrder: ColumnWriter[] = [];
  #room = 0;

  constructor(store: RowStore, json: JsonCursor) {
    this.#store = store;
    this.#json = json;
  }

  loadRow(): void {
    const json = this.#json;
    json.expect(OPEN_LIST);
    json.passValue();
    const slot = this.#addRow(json.shortNumber() || (json.value() as number));
    json.expect(COMMA);
    json.expect(OPEN_OBJECT);
    for (let place = 0; !json.skip(CLOSE_OBJECT); place++) {
      if (place > 0) json.expect(COMMA);
      json.passValue();
      const writer = this.#writerAt(place);
      json.expect(COLON);
      json.passValue();
      writer.write(slot, json);
    }
    json.expect(CLOSE_LIST);
  }

  #addRow(id: number): number {
    const slot = this.#store.addBlank(id);
    if (slot >= this.#room) {
      const vectors = [...this.#store.vectors.values()];
      for (const vector of vectors) vector.reserve(slot + 1);
      this.#room = Math.min(...vectors.map(({ values }) => values.length));
    }
    return slot;
  }

  #writerAt(place: number): ColumnWriter {
    const json = this.#json;
    const likely = this.#lastOrder[place];
    if (likely && json.is(likely.name)) return likely;
    const name = this.#names.internBytes(json.bytes, json.start, json.end);
    return (this.#lastOrder[place] = this.#writers[name] ??=
      new ColumnWriter(json.written(), this.#store.vectors.get(json.value() as string)));
  }
}

/** Puts the rows of `[[id, cells], …]`, and returns how many. What follows the list is ignored. */
export function putJsonRows(store: RowStore, bytes: Uint8Array): number {
  const json = new JsonCursor(bytes);
  const loader = new RowLoader(store, json);
  let count = 0;
  json.expect(OPEN_LIST);
  for (; !json.skip(CLOSE_LIST); count++) {
    if (count > 0) json.expect(COMMA);
    loader.loadRow();
  }
  store.reserveKeys();
  return count;
}
