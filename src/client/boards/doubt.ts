import type { ColumnId } from '../../model/column.ts';

/** A place on a dataset's page: a metric, a lookup, or else its rows. */
export interface Remedy {
  dataset: string;
  metric?: string;
  lookup?: ColumnId;
}

/** Why a widget gives no verdict, or what should be known about its numbers. */
export interface Doubt {
  /** Drawn in the widget, so also for screens and links: it names no column, dataset or cell. */
  note?: string;
  /** For members. */
  detail: string;
  /** Where an editor can mend it. */
  remedy?: Remedy;
}
