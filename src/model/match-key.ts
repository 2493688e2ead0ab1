import type { Cell } from './row.ts';

/** What a cell is matched by in another dataset: text trimmed and without case. */
export function matchKey<C extends Cell>(cell: C): C | string {
  return typeof cell === 'string' ? cell.trim().toLowerCase() : cell;
}
