import type { Cell } from '../../model/row.ts';
import { encode } from '../bytes.ts';
import type { Chunks, ExportContent } from '../types.ts';
import { localTimeText } from '../values/zone.ts';
import { lineOf } from './line.ts';

/** Without it, Excel takes UTF-8 for the system's legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff';

export async function* write({ columns, batches, timeZone }: ExportContent): Chunks {
  const onLocalClock = (cell: Cell, index: number): Cell =>
    typeof cell === 'string' && columns[index]?.type === 'datetime'
      ? localTimeText(cell, timeZone)
      : cell;
  yield encode(BYTE_ORDER_MARK + lineOf(columns.map(({ name }) => name)));
  for await (const rows of batches)
    yield encode(rows.map((row) => lineOf(row.map(onLocalClock))).join(''));
}
