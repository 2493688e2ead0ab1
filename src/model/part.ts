import { isStored, type Column, type ColumnId } from './column.ts';

/** A part's last delivery. */
export interface PartDelivery {
  delivered_at: string;
  /** A person's name or a key's. Absent for rows from before the dataset had parts. */
  delivered_by?: string;
  feed_key_id?: string;
  /** Nothing is expected of it until it next delivers. */
  is_paused?: boolean;
}

/** By name, which is the value that a part's rows have in the part column. */
export type Parts = Record<string, PartDelivery>;

/** What confines an import. Columns are by name, since the import may be what adds them. */
export interface Confinement {
  /** Divides a dataset that has no parts yet. The empty string ends them, in a rewrite. */
  part_column?: string;
  /** Without it, an import into a dataset of parts is for those that its rows have. */
  part?: string;
  /** A mirror or replace removes only rows between the first and last of this column's dates. */
  span?: string;
}

interface Divided {
  columns: Column[];
  part_column?: ColumnId | null;
}

export function partColumnOf({ columns, part_column }: Divided): Column | undefined {
  return columns.find(({ id }) => id === part_column);
}

export function canHoldParts(column: Pick<Column, 'type' | 'formula' | 'lookup'>): boolean {
  return isStored(column) && (column.type === 'text' || column.type === 'number');
}

export function partNames(parts: Parts = {}): string[] {
  return Object.keys(parts).sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
}

/** As the database judges a name that someone gives: without case or the spaces around it. */
export function isSamePart(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

/** Reads `Depot=Lyon`. */
export function parsePart(text: string): { column: string; value: string } | undefined {
  const [, column, value] = /^([^=]*)=(.*)$/s.exec(text)?.map((it) => it.trim()) ?? [];
  return column && value ? { column, value } : undefined;
}
