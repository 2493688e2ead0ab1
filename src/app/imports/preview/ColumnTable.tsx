import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import type { TableColumn } from '../../../formats/index.ts';
import { COLUMN_TYPES, TYPE_LABELS } from '../../../model/column.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { formatCell } from '../../../model/format.ts';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { Select } from '../../../ui/Select.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { useDraft } from '../../../ui/use-draft.ts';
import { calendarAtom } from '../../state/atoms.ts';
import { columnNamed, storedColumns, withTarget, type Choices } from '../choices.ts';
import type { Review } from '../review/review.ts';
import type { TablePreview } from '../worker/import-host.ts';
import styles from './ColumnTable.module.css';
import { typeOptionLabel } from './labels.ts';

const NEW = 'new';

interface ColumnTableProps {
  review: Review;
  table: TablePreview;
  choices: Choices;
  dataset: Dataset | undefined;
}

/** The file's first rows as they will be stored, under the controls for each column. */
export function ColumnTable(props: ColumnTableProps): ReactNode {
  const { allColumns, columns, firstRows } = props.table;
  const { timeZone } = useAtomValue(calendarAtom);
  const positions = new Map(columns.map(({ source }, position) => [source, position]));

  return (
    <div className={styles.frame}>
      <table aria-label="First rows" className={styles.table}>
        <thead>
          <tr>
            <th scope="col" className={styles.line}>
              <span className="visually-hidden">Line</span>
            </th>
            {allColumns.map((column) => (
              <th key={column.source} scope="col" aria-label={column.name}>
                <ColumnControls {...props} column={column} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {firstRows.map(({ line, cells }, row) => (
            <tr key={row}>
              <td className={styles.line}>{line}</td>
              {allColumns.map((column) => (
                <td key={column.source} data-type={column.type} data-omitted={column.omitted}>
                  {formatCell(cells[positions.get(column.source) ?? -1], column, timeZone)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {firstRows.length === 0 && <p className={styles.none}>The file has a header but no rows.</p>}
    </div>
  );
}

function ColumnControls(props: ColumnTableProps & { column: TableColumn }): ReactNode {
  const { review, table, choices, dataset, column } = props;
  const { source } = column;
  const chosen = choices.options.columns?.find((it) => it.source === source);
  const isOmitted = chosen?.omit ?? false;
  const target = dataset && columnNamed(dataset, column.name);
  const name = useDraft(column.name, (text) => review.chooseForColumn({ source, name: text }));

  function chooseTarget(into: Dataset, id: string): void {
    const match = { source, target: into.columns.find((it) => it.id === id) };
    review.choose({
      options: withTarget(choices.options, table.allColumns, into, match),
      guessed: choices.guessed.filter((it) => it !== source),
    });
  }

  return (
    <div className={styles.controls}>
      <div className={styles.name}>
        <Checkbox
          aria-label={`Keep ${source}`}
          checked={!isOmitted}
          onChange={(keep) => review.chooseForColumn({ source, omit: !keep })}
        />
        {target ? (
          <span className="truncate">{source}</span>
        ) : (
          <TextInput size="sm" aria-label={`Name of ${source}`} disabled={isOmitted} {...name} />
        )}
      </div>
      {dataset && (
        <Select
          size="sm"
          aria-label={`Column for ${source}`}
          disabled={isOmitted}
          value={target?.id ?? NEW}
          options={[
            { value: NEW, label: 'New column' },
            ...storedColumns(dataset).map((it) => ({ value: it.id, label: `→ ${it.name}` })),
          ]}
          onChange={(id) => chooseTarget(dataset, id)}
        />
      )}
      {target ? (
        <span className={styles.type}>{TYPE_LABELS[target.type]}</span>
      ) : (
        <Select
          size="sm"
          aria-label={`Type of ${source}`}
          disabled={isOmitted}
          value={chosen?.type ?? column.type}
          options={COLUMN_TYPES.map((type) => ({
            value: type,
            label: typeOptionLabel(type, column.conversions[type]),
          }))}
          onChange={(type) => review.chooseForColumn({ source, type })}
        />
      )}
    </div>
  );
}
