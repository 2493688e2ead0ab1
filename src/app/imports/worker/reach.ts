import type { Column, ColumnId } from '../../../model/column.ts';
import { LIMITS } from '../../../model/limits.ts';
import { isSamePart } from '../../../model/part.ts';
import type { Cell, Cells } from '../../../model/row.ts';

export interface ReachPlan {
  partColumn?: ColumnId;
  /** As its rows hold it. */
  part?: Cell;
  /** The dataset's parts, whose spelling counts for more than a row's. */
  knownParts?: string[];
  spanColumn?: ColumnId;
}

/** What a file's rows confine its import to. */
export interface Reach {
  /** The part that was chosen, or else those that the rows have. */
  parts: string[];
  /** The first and last date. */
  span?: [string, string];
  /** How many rows have no part, another than the chosen one, and no date. */
  partless: number;
  strays: number;
  undated: number;
}

/** Learns an import's reach from its rows, by the rules of `parts/imports.sql`. */
export class ReachFinder {
  readonly #plan: ReachPlan;
  readonly #parts = new Set<string>();
  readonly #found: Omit<Reach, 'parts'> = { partless: 0, strays: 0, undated: 0 };

  constructor(plan: ReachPlan) {
    this.#plan = plan;
    if (plan.part !== undefined) this.#parts.add(String(plan.part));
  }

  get reach(): Reach {
    return { ...this.#found, parts: [...this.#parts].sort() };
  }

  /** Gives a file's row its part, and widens the reach to hold it. */
  take(row: Cells): void {
    const { partColumn, part, spanColumn } = this.#plan;
    const found = this.#found;
    if (partColumn) {
      const own = row[partColumn] ?? null;
      if (part !== undefined) {
        if (own !== null && !isSamePart(String(own), String(part))) found.strays += 1;
        row[partColumn] = part;
      } else if (own === null) found.partless += 1;
      else if (this.#parts.size <= LIMITS.parts) {
        const spelt = typeof own === 'string' ? this.#spelt(own) : own;
        row[partColumn] = spelt;
        this.#parts.add(String(spelt));
      }
    }
    if (spanColumn) {
      const date = row[spanColumn];
      if (typeof date !== 'string') found.undated += 1;
      else {
        const [first, last] = found.span ?? [date, date];
        found.span = [date < first ? date : first, date > last ? date : last];
      }
    }
  }

  #spelt(name: string): string {
    const { knownParts = [] } = this.#plan;
    if (this.#parts.has(name) || knownParts.includes(name)) return name;
    return knownParts.find((it) => isSamePart(it, name)) ?? name;
  }

  /** Ask these of the dataset's rows once all the file's are taken. */
  isInParts(row: Cells): boolean {
    const { partColumn } = this.#plan;
    if (!partColumn) return true;
    const own = row[partColumn] ?? null;
    return own !== null && this.#parts.has(String(own));
  }

  isInSpan(row: Cells): boolean {
    const { spanColumn } = this.#plan;
    if (!spanColumn) return true;
    const [date, span] = [row[spanColumn], this.#found.span];
    return typeof date === 'string' && span !== undefined && date >= span[0] && date <= span[1];
  }
}

/** Whether a row would be changed beyond recognition, by the rule of `parts/strangers.sql`. */
export function isStranger(
  stored: Cells,
  incoming: Cells,
  columns: Pick<Column, 'id' | 'type'>[],
): boolean {
  const compared = columns.filter(
    ({ id }) => (stored[id] ?? null) !== null && (incoming[id] ?? null) !== null,
  );
  const differing = compared.filter(({ id }) => stored[id] !== incoming[id]);
  return (
    differing.length > Math.max(compared.length / 2, 1) &&
    differing.some(({ type }) => type === 'text' || type === 'date')
  );
}
