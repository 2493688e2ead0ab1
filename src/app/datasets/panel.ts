import type { Column } from '../../model/column.ts';

/** A dialog or side panel of the dataset page. Without a column, `column`, `formula` and `lookup` add one. */
export type Panel =
  | { kind: 'cadence' | 'delete' | 'history' | 'connect' | 'key' | 'parts' | 'board' }
  | { kind: 'column' | 'formula' | 'lookup'; column?: Column }
  | { kind: 'type' | 'delete-column'; column: Column };

export type OpenPanel = (panel: Panel) => void;
