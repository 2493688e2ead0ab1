import type { Taken } from '../model/source.ts';
import type { TableSummary } from './types.ts';

/** What a source's next content is compared with. */
export function takenOf(
  { allColumns, notices, rowCount }: TableSummary,
  fingerprint: string,
): Taken {
  return {
    fingerprint,
    header: allColumns.map(({ source }) => source),
    rows: rowCount,
    chosen: notices.flatMap(({ chosen = [] }) => chosen).toSorted(),
  };
}
