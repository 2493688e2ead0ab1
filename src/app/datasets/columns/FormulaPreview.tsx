import { useAtomValue } from 'jotai';
import { useEffect, useState, type ReactNode } from 'react';
import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import type { Column } from '../../../model/column.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { formatCell } from '../../../model/format.ts';
import { withInferredTypes } from '../../../model/formula/check.ts';
import { columnsOfFormula } from '../../../model/formula/references.ts';
import type { Row } from '../../../model/row.ts';
import { Table } from '../../../ui/Table.tsx';
import { calendarAtom } from '../../state/atoms.ts';
import { client } from '../../state/client.ts';
import styles from './Formula.module.css';

const ROWS_SHOWN = 4;
const INPUTS_SHOWN = 3;

interface FormulaPreviewProps {
  dataset: Dataset;
  /** Absent while the formula is wrong, when the last preview stays, dimmed. */
  column: Column | undefined;
}

/** The formula's result for the first rows, beside the cells that it reads. */
export function FormulaPreview({
  dataset: { id, columns },
  column,
}: FormulaPreviewProps): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const [preview, setPreview] = useState<{ shown: Column[]; rows: Row[] }>();

  useEffect(() => {
    if (!column) return;
    const others = withInferredTypes(columns).filter((other) => other.id !== column.id);
    const named = columnsOfFormula(column.formula ?? '');
    const inputs = others.filter((other) => named.includes(other.id)).slice(0, INPUTS_SHOWN);
    const result = withInferredTypes([...others, column]).at(-1)!;
    const shown = [...inputs, { ...result, name: 'Result' }];
    // The worker answers in order, so the last answer is the right one.
    void liveDataset(client, id)
      .previewColumns([...others, column], ROWS_SHOWN)
      .then((rows) => setPreview({ shown, rows }));
  }, [id, columns, column]);

  if (!preview?.rows.length) {
    return <p className={styles.placeholder}>The result for the first rows shows here.</p>;
  }
  return (
    <div className={styles.preview} data-outdated={!column || undefined}>
      <Table label="Preview">
        <thead>
          <tr>
            {preview.shown.map((shown) => (
              <th key={shown.id} data-type={shown.type}>
                {shown.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {preview.rows.map(([rowId, cells]) => (
            <tr key={rowId}>
              {preview.shown.map((shown) => (
                <td key={shown.id} data-type={shown.type}>
                  {formatCell(cells[shown.id], shown, timeZone)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}
