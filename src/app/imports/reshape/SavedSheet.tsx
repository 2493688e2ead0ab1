import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import { withRow } from '../../../formats/options.ts';
import type { Fate, SavedRow } from '../../../formats/types.ts';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { Select } from '../../../ui/Select.tsx';
import tables from '../preview/ColumnTable.module.css';
import { useFileAnswer } from '../review/use-file-answer.ts';
import { Pager } from './Pager.tsx';
import type { ReshapeProps } from './props.ts';
import styles from './Reshape.module.css';

const PAGE_ROWS = 50;

const FATES: Record<Fate, string> = {
  data: '',
  header: 'Header',
  title: 'Above the table',
  subheader: 'Under the header',
  'repeated-header': 'Header again',
  total: 'Total',
  note: 'Note',
  'other-table': 'Another table',
  'left-out': 'Left out',
};

/** The file as it was saved, where any row can be left out, put back or made the header. */
export function SavedSheet(props: ReshapeProps): ReactNode {
  const { saved, detected } = props.table;
  const [shown, show] = useState<{ sheet?: string; page: number }>({ page: 0 });
  const { sheet, rowCount = 0 } = saved.find((it) => it.sheet === shown.sheet) ?? saved[0] ?? {};
  const pages = Math.max(Math.ceil(rowCount / PAGE_ROWS), 1);
  const page = Math.min(shown.page, pages - 1);
  const rows = useFileAnswer(props, [sheet, page], (host) =>
    host.savedRows(page * PAGE_ROWS, (page + 1) * PAGE_ROWS, sheet),
  );
  const width = Math.max(0, ...(rows ?? []).map(({ cells }) => cells.findLastIndex(Boolean) + 1));

  return (
    <>
      <div className={styles.bar}>
        {saved.length > 1 && (
          <Select
            size="sm"
            aria-label="Sheet or file on show"
            className={styles.narrow}
            value={sheet}
            options={saved.map(({ sheet: name = '' }) => ({ value: name, label: name }))}
            onChange={(name) => show({ sheet: name, page: 0 })}
          />
        )}
        <p>
          Grey rows are skipped. Tick a row to keep it.
          {detected.headerRow !== undefined && ' Click its number to make it the header.'}
        </p>
        <Pager page={page} pages={pages} onChange={(next) => show({ sheet, page: next })} />
      </div>
      <div className={tables.frame}>
        <table aria-label="Rows as saved" className={clsx(tables.table, styles.saved)}>
          <tbody>
            {rows?.map((row) => (
              <Line key={row.row} {...props} row={row} width={width} />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function Line(props: ReshapeProps & { row: SavedRow; width: number }): ReactNode {
  const { review, table, choices, row, width } = props;
  const { options } = choices;
  // The tick must not wait for the file to be read again.
  const chosen = options.rows?.find((it) => it.sheet === row.sheet && it.row === row.row);
  return (
    <tr data-fate={row.fate}>
      <td className={styles.snug}>
        {row.fate !== 'header' && (
          <Checkbox
            aria-label={`Keep row ${row.row}`}
            checked={chosen?.keep ?? row.fate === 'data'}
            onChange={(keep) => review.choose({ options: withRow(options, row, keep) })}
          />
        )}
      </td>
      <td className={tables.line}>
        {table.detected.headerRow === undefined ? (
          row.row
        ) : (
          <button
            type="button"
            className={styles.number}
            aria-label={`Make row ${row.row} the header`}
            title="Make this the header"
            onClick={() => review.chooseOptions({ headerRow: row.line })}
          >
            {row.row}
          </button>
        )}
      </td>
      <td className={styles.fate}>{FATES[row.fate]}</td>
      {Array.from({ length: width }, (_, position) => (
        <td key={position}>{row.cells[position]}</td>
      ))}
    </tr>
  );
}
