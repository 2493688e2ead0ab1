import type { ColumnId } from '../../model/column.ts';
import {
  choosableColumns,
  planBoard,
  type Calculation,
  type ColumnWish,
  type StarterSource,
  type Wishes,
} from './plan.ts';

/** What a board would be built on, and what else a person may choose. */
export interface Outline {
  chosen: Record<ColumnWish, ColumnId | undefined>;
  calculation: Calculation | undefined;
  choosable: Record<ColumnWish, { id: ColumnId; name: string }[]>;
}

export function outlineBoard(source: StarterSource, wishes: Wishes): Outline {
  const { metrics, time, breakdowns, roles } = planBoard(source, wishes);
  return {
    chosen: { measure: metrics[0]?.column, time, breakdown: breakdowns[0] },
    calculation: metrics[0]?.calculation,
    choosable: choosableColumns(source, roles),
  };
}
