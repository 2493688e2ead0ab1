import { withRoom, type Slots } from '../arrays.ts';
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

  constructor(key: Vector[], table: SourceTable) {
    this.key = key;
    this.table = table;
    this.vector = new Vector(table.values.type, 0);
  }

  fill(slots: Slots): void {
    const { keys } = this.table;
    let hasDuplicates = false;
    const codes = codesOfKeys(this.key, slots, (key) => {
      const code = keys.find(key);
      hasDuplicates ||= code !== NONE && keys.uses(code) > 1;
      return code;
    });
    this.forget(slots);
    if (hasDuplicates) this.#flag(slots, codes);
    if (this.vector.dictionary) this.#copyTexts(slots, codes);
    else this.#copyValues(slots, codes);
  }

  /** Stops counting these rows as ambiguous. */
  forget(slots: Slots): void {
    for (let index = 0; index < slots.length && this.ambiguousRows > 0; index++) {
      if (!this.#isAmbiguous[slots[index]!]) continue;
      this.#isAmbiguous[slots[index]!] = 0;
      this.ambiguousRows--;
    }
  }

  #flag(slots: Slots, codes: Int32Array): void {
    this.#isAmbiguous = withRoom(this.#isAmbiguous, this.vector.values.length);
    for (let index = 0; index < slots.length; index++) {
      if (codes[index] === NONE || this.table.keys.uses(codes[index]!) === 1) continue;
      this.#isAmbiguous[slots[index]!] = 1;
      this.ambiguousRows++;
    }
  }

  #copyValues(slots: Slots, codes: Int32Array): void {
    const [from, to] = [this.table.values.values, this.vector.values];
    for (let index = 0; index < slots.length; index++) {
      const code = codes[index]!;
      to[slots[index]!] = code === NONE ? BLANK : from[code]!;
    }
  }

  /** Each text is interned once, and only counted after that. */
  #copyTexts(slots: Slots, codes: Int32Array): void {
    const [from, to] = [this.table.values.values, this.vector.values];
    const [theirs, own] = [this.table.values.dictionary!, this.vector.dictionary!];
    const ownCodes: (number | undefined)[] = [];
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index]!;
      const old = to[slot]!;
      const value = codes[index] === NONE ? BLANK : from[codes[index]!]!;
      if (Number.isNaN(value)) {
        to[slot] = BLANK;
      } else {
        const known = ownCodes[value | 0];
        to[slot] =
          known === undefined
            ? (ownCodes[value | 0] = own.intern(theirs.text(value)))
            : own.retain(known);
      }
      if (!Number.isNaN(old)) own.release(old);
    }
  }
}
