import type { HeldRow } from '../model/query.ts';
import type { Result } from '../model/result.ts';
import type { Slots } from './arrays.ts';
import type { Scope } from './scope.ts';

/** The part of a rows query that can move without sorting or filtering again. */
export interface Window {
  offset: number;
  limit: number;
  held?: HeldRow;
}

/**
 * The state behind one query, kept up to date from the rows that change. A row is removed while
 * its old cells are still stored, and added once its new ones are. Both say whether the view
 * cares about any of the rows.
 */
export interface View {
  add(slots: Slots): boolean;
  remove(slots: Slots): boolean;
  result(scope: Scope, window: Window): Result;
}
