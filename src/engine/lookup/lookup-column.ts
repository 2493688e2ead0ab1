import { withRoom, type Slots } from '../arrays.ts';
import { NONE } from '../store/interner.ts';
import { Vector } from '../store/vector.ts';
import { copier } from './copier.ts';
import { codesOfKeys, placesHolding } from './keys.ts';
import type { SourceTable } from './source-table.ts';

/**
 * A lookup's cells, copied from the source's table. Matched by one column of text, it keeps a cell
 * for each text there and nothing for each row.
 */
export class LookupColumn {
  readonly vector: Vector;
  readonly key: Vector[];
  readonly table: SourceTable;
  ambiguousRows = 0;
  /** By slot. It stays empty until a row has several matches. */
  #isAmbiguous = new Uint8Array(0);
  /** By place, if that is a text of the key: the code of the table's key that it last matched. */
  #matched = new Float32Array(0);
  #isNew = true;

  constructor(key: Vector[], table: SourceTable) {
    this.key = key;
    this.table = table;
    const only = key.length === 1 ? key[0] : undefined;
    const texts = only?.key ?? (only?.dictionary && only);
    this.vector = new Vector(table.values.type, 0, texts);
  }

  /** The first call must be for every row. */
  fill(slots: Slots): void {
    if (this.#isByText) this.#matched = withRoom(this.#matched, this.vector.values.length, NONE);
    const isNew = this.#isNew;
    this.#isNew = false;
    if (isNew && this.#fillByText()) return;

    const { keys } = this.table;
    this.#unflag(slots);
    codesOfKeys(this.key, slots, (key) => keys.find(key)).forEach((code, index) => {
      const slot = slots[index]!;
      this.#copy(code, this.vector.placeOf(slot));
      if (code !== NONE && keys.uses(code) > 1) this.#flag(slot);
    });
  }

  clear(slots: Slots): void {
    this.#unflag(slots);
    if (!this.vector.key) for (const slot of slots) this.vector.setCell(slot, null);
  }

  /** The codes of the texts that may spell a key, if that is known without reading them all. */
  spellingsOf(key: string): number[] | undefined {
    const code = this.table.keys.find(key);
    if (!this.#isByText || code === NONE) return undefined;
    return placesHolding([code], this.#matched).map((place) => place - 1);
  }

  get #isByText(): boolean {
    return this.key[0] === this.vector.key;
  }

  #copy(code: number, place: number): void {
    const { values } = this.table;
    const { vector } = this;
    if (place < this.#matched.length) this.#matched[place] = code;
    if (code === NONE) vector.setCell(place, null);
    else if (vector.dictionary) vector.setCell(place, values.cellAt(code));
    else vector.values[place] = values.at(code);
  }

  #flag(slot: number): void {
    if (slot >= this.#isAmbiguous.length) this.#isAmbiguous = withRoom(this.#isAmbiguous, slot + 1);
    this.#isAmbiguous[slot] = 1;
    this.ambiguousRows++;
  }

  #unflag(slots: Slots): void {
    for (let index = 0; index < slots.length && this.ambiguousRows > 0; index++) {
      if (!this.#isAmbiguous[slots[index]!]) continue;
      this.#isAmbiguous[slots[index]!] = 0;
      this.ambiguousRows--;
    }
  }

  /** The usual case reads no row: a key of one text, with no duplicates. Says whether it was that. */
  #fillByText(): boolean {
    const texts = this.vector.key?.dictionary;
    if (!texts || !this.#isByText) return false;
    const { keys, values } = this.table;
    const copy = copier(values, this.vector);
    return texts.indexes().every((text) => {
      const code = (this.#matched[text + 1] = keys.findKey(texts, text));
      if (code === NONE) return true;
      copy(code, text + 1);
      return keys.uses(code) === 1;
    });
  }
}
