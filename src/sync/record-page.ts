import type { Row, RowId } from '../model/row.ts';
import { Unavailable } from './errors.ts';

/** What `read_records` answers, `{"next": …, "rows": […]}`, still as bytes. */
export type RecordPage = ArrayBuffer;

const HEAD_BYTES = 40;

/** The id to read on from, or null after the last page. It leaves the rows for a worker to parse. */
export function nextAfter(page: RecordPage): RowId | null {
  const head = new TextDecoder().decode(page.slice(0, HEAD_BYTES));
  const next = /"next"\s*:\s*(\d+|null)\s*,/.exec(head)?.[1];
  if (!next) throw new Unavailable('The server is not answering properly.');
  return JSON.parse(next) as RowId | null;
}

export function rowsIn(page: RecordPage): Row[] {
  return (JSON.parse(new TextDecoder().decode(page)) as { rows: Row[] }).rows;
}
