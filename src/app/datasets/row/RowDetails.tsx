import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import type { Column } from '../../../model/column.ts';
import { currentLocale, formatCell, formatCount } from '../../../model/format.ts';
import { FIRST_DRAFT_ROW_ID, type Cell, type RowEvent, type RowId } from '../../../model/row.ts';
import { Notice } from '../../../ui/Notice.tsx';
import { Spinner } from '../../../ui/Spinner.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { calendarAtom, waitingEditsAtom } from '../../state/atoms.ts';
import { client } from '../../state/client.ts';
import { columnsAtom } from '../../state/live-datasets.ts';
import { useLiveQueries } from '../../state/use-live-queries.ts';
import styles from './row.module.css';

const ACTS: Record<RowEvent['kind'], string> = {
  added: 'Added',
  changed: 'Changed',
  written: 'Written',
};

/** One row's cells, kept live, and who changed them. */
export function RowDetails({ datasetId, rowId }: { datasetId: string; rowId: RowId }): ReactNode {
  const columns = useAtomValue(columnsAtom(datasetId)) ?? [];
  const { timeZone } = useAtomValue(calendarAtom);
  const isAllSaved = useAtomValue(waitingEditsAtom) === 0;
  const id = client.outbox.realId(rowId);
  const found = useLiveQueries(datasetId, {
    row: { kind: 'rows', held: { id, position: 0 }, offset: 0, limit: 1 },
  })?.results.row;
  const cells = found?.kind === 'rows' ? found.rows.find(([it]) => it === id)?.[1] : undefined;

  const { data: events, error } = useQuery({
    queryKey: ['row changes', datasetId, id, cells, isAllSaved],
    queryFn: () => client.request('read_row_changes', { dataset: datasetId, id }),
    enabled: cells !== undefined && id < FIRST_DRAFT_ROW_ID,
    placeholderData: keepPreviousData,
  });
  if (!found) return <Spinner label="Loading the row" />;
  if (!cells) return <p className="muted">This row has been deleted or replaced.</p>;

  const show = (cell: Cell | undefined, column: Column): ReactNode =>
    cell == null ? <i className="muted">blank</i> : formatCell(cell, column, timeZone);
  return (
    <Stack gap={4}>
      <dl className={styles.cells}>
        {columns.map((column) => (
          <div key={column.id}>
            <dt>{column.name}</dt>
            <dd>{show(cells[column.id], column)}</dd>
          </div>
        ))}
      </dl>
      <h3>Recent changes</h3>
      {error && <Notice tone="error">{error.message}</Notice>}
      {id >= FIRST_DRAFT_ROW_ID && <p className="muted">This row has not been saved yet.</p>}
      <ol aria-label="Recent changes" className={styles.events}>
        {events?.map((event, index) => {
          const changed = columns.filter((it) => event.cells?.[it.id]);
          return (
            <li key={index}>
              <p>
                <b>{ACTS[event.kind]}</b> {authorOf(event)}
              </p>
              <time dateTime={event.at}>
                {formatCell(event.at, { type: 'datetime' }, timeZone)}
              </time>
              {changed.map((column) => {
                const [before, after] = event.cells![column.id]!;
                return (
                  <p key={column.id}>
                    {column.name}: <del>{showFormer(before, column, timeZone)}</del> →{' '}
                    {showFormer(after, column, timeZone)}
                  </p>
                );
              })}
              {event.kind === 'changed' && changed.length === 0 && !event.count && (
                <p className="muted">In a column that is gone.</p>
              )}
              {event.kind === 'written' && (
                <p className="muted">What it held before is not known.</p>
              )}
            </li>
          );
        })}
      </ol>
      {events?.at(-1)?.kind === 'changed' && <p className="muted">Earlier changes are not kept.</p>}
    </Stack>
  );
}

function authorOf({ by, count, import: source }: RowEvent): string {
  if (count) return `in ${formatCount(count, 'edit')}, which are not kept one by one`;
  if (source) return `by an import: ${source}, from ${by}`;
  return by ? `by ${by}` : 'by an earlier import or edit';
}

/** In full, since a format may round a change away, and the column may have had another type then. */
function showFormer(cell: Cell, { type }: Column, timeZone: string): string {
  if (cell === null) return 'blank';
  if (typeof cell === 'number')
    return cell.toLocaleString(currentLocale(), { maximumFractionDigits: 20 });
  const isTime = (type === 'date' || type === 'datetime') && /^\d{4}-\d\d-\d\d/.test(String(cell));
  if (isTime)
    return formatCell(cell, { type: String(cell).includes('T') ? 'datetime' : 'date' }, timeZone);
  return typeof cell === 'boolean' ? formatCell(cell, { type: 'boolean' }, timeZone) : cell;
}
