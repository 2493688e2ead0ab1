import type { CountedKey, LookupPreview } from '../../model/lookup.ts';
import type { Slots } from '../arrays.ts';
import { Dictionary } from '../store/dictionary.ts';
import { NONE } from '../store/interner.ts';
import type { Vector } from '../store/vector.ts';
import { codesOfKeys } from './keys.ts';
import type { SourceTable } from './source-table.ts';

const KEYS_NAMED = 5;

/** How these rows would match a source's table. */
export function previewLookup(key: Vector[], slots: Slots, table: SourceTable): LookupPreview {
  const ownKeys = new Dictionary();
  const codes = codesOfKeys(key, slots, (it) => ownKeys.intern(it));
  const rows = new Uint32Array(ownKeys.end);
  const firstSlots = new Uint32Array(ownKeys.end);
  codes.forEach((code, index) => {
    if (code !== NONE && rows[code]!++ === 0) firstSlots[code] = slots[index]!;
  });

  const all = ownKeys.indexes();
  const matches = all.map((code) => {
    const theirs = table.keys.find(ownKeys.text(code));
    return theirs === NONE ? 0 : table.keys.uses(theirs);
  });
  const rowsOf = (some: Uint32Array): number => some.reduce((sum, code) => sum + rows[code]!, 0);
  const commonest = (some: Uint32Array, counts: Uint32Array): CountedKey[] =>
    Array.from(
      some.sort((a, b) => rows[b]! - rows[a]! || a - b).subarray(0, KEYS_NAMED),
      (code) => ({
        cells: key.map((vector) => vector.cellAt(firstSlots[code]!)),
        rows: counts[code]!,
      }),
    );

  const missing = all.filter((code) => matches[code] === 0 && rows[code]! > 0);
  const duplicates = all.filter((code) => matches[code]! > 1 && rows[code]! > 0);
  return {
    rowCount: slots.length,
    matched: rowsOf(all.filter((code) => matches[code] === 1)),
    blank: slots.length - rowsOf(all),
    unmatched: rowsOf(missing),
    ambiguous: rowsOf(duplicates),
    missing: commonest(missing, rows),
    duplicates: commonest(duplicates, matches),
  };
}
