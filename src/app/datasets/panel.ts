import type { Column } from '../../model/column.ts';

/** A dialog or side panel of the dataset page. Without a column, `column` and `formula` add one. */
export type Panel =
  | { kind: 'cadence' | 'delete' | 'history' | 'connect' | 'key' | 'parts' | 'board' }
  | { kind: 'column' | 'formula'; column?: Column }
  | { kind: 'type' | 'delete-column'; column: Column };

export type OpenPanel = (panel: Panel) => void;
