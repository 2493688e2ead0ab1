import type { Column } from '../../model/column.ts';
import type { RowId } from '../../model/row.ts';

/** How a condition stands at this moment. `empty` is for no data. */
export type Seen = 'ok' | 'met' | 'empty';

/** What an alert sees of its whole, of one group or of one part. */
export interface Finding {
  seen: Seen;
  /** The group or part. Empty for the whole. */
  label: string;
  /** A sentence with the value and the limit. */
  text: string;
  /** The same for programs. */
  data?: object;
}

export interface Reading {
  /** By a key that stays the same for each group. That of the whole is empty. */
  findings: Map<string, Finding>;
  /** For an alert on arrivals: the rows that meet its condition, and the columns to show of them. */
  rows?: {
    prints: Map<RowId, number>;
    /** The ids of the columns that the prints are of. */
    basis: string;
    isKeyed: boolean;
    columns: readonly Column[];
  };
  /** Why it cannot be checked. */
  problem?: string;
  /** What should be known about its numbers. */
  doubt?: string;
  /** All that it rests on, its own first. */
  datasets: string[];
  /** When the clock alone may next change it. */
  until: number;
}

export function unreadable(problem: string, dataset: string): Reading {
  // Those that are checked as widgets have a widget's problems.
  const own = problem.replace(/^This widget/, 'This alert');
  return { findings: new Map(), problem: own, datasets: [dataset], until: Infinity };
}
