import { matchKey } from '../../model/match-key.ts';
import { withRoom, type Slots } from '../arrays.ts';
import { translate } from '../passes.ts';
import { NONE } from '../store/interner.ts';
import { BLANK, Vector } from '../store/vector.ts';
import { codesOfKeys } from './keys.ts';
import type { SourceTable } from './source-table.ts';

/** A lookup's cells, which it copies from the source's table by each row's key. */
export class LookupColumn {
  readonly vector: Vector;
  readonly key: Vector[];
  readonly table: SourceTable;
  ambiguousRows = 0;
  /** By slot. It stays empty until a row has several matches. */
  #isAmbiguous = new Uint8Array(0);
  #isNew = true;

  constructor(key: Vector[], table: SourceTable) {
    this.key = key;
    this.table = table;
    this.vector = new Vector(table.values.type, 0);
  }

  /** The first call must be for every row. */
  fill(slots: Slots): void {
    const isNew = this.#isNew;
    this.#isNew = false;
    if (isNew && this.#fillBySpelling()) return;

    const { keys, values } = this.table;
    const { vector } = this;
    this.forget(slots);
    codesOfKeys(this.key, slots, (key) => keys.find(key)).forEach((code, index) => {
      const slot = slots[index]!;
      const value = code === NONE ? BLANK : values.values[code]!;
      if (vector.dictionary) vector.setCell(slot, values.decode(value));
      else vector.values[slot] = value;
      if (code !== NONE && keys.uses(code) > 1) this.#flag(slot);
    });
  }

  /** Stops counting these rows as ambiguous. */
  forget(slots: Slots): void {
    for (let index = 0; index < slots.length && this.ambiguousRows > 0; index++) {
      if (!this.#isAmbiguous[slots[index]!]) continue;
      this.#isAmbiguous[slots[index]!] = 0;
      this.ambiguousRows--;
    }
  }

  #flag(slot: number): void {
    this.#isAmbiguous = withRoom(this.#isAmbiguous, this.vector.values.length);
    this.#isAmbiguous[slot] = 1;
    this.ambiguousRows++;
  }

  /** The usual case in one pass: a key of one text, with no duplicates. Says whether it was that. */
  #fillBySpelling(): boolean {
    const { dictionary: spellings, values: texts } = this.key[0]!;
    if (this.key.length > 1 || !spellings) return false;
    const { keys, values } = this.table;
    const used = spellings.indexes();
    const codes = Int32Array.from(used, (text) => keys.find(matchKey(spellings.text(text))));
    if (codes.some((code) => code !== NONE && keys.uses(code) > 1)) return false;

    const own = this.vector.dictionary;
    const table = new Float64Array(spellings.end + 1).fill(BLANK);
    used.forEach((text, index) => {
      const value = codes[index] === NONE ? BLANK : values.values[codes[index]!]!;
      if (Number.isNaN(value)) return;
      table[text + 1] = own
        ? own.retain(own.intern(values.dictionary!.text(value)), spellings.uses(text) - 1)
        : value;
    });
    translate(table, texts, this.vector.values);
    return true;
  }
}
