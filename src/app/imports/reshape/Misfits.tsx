import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { withCorrection, type Correction } from '../../../formats/options.ts';
import type { Misfit, TableSummary } from '../../../formats/types.ts';
import { TYPE_LABELS } from '../../../model/column.ts';
import { Button } from '../../../ui/Button.tsx';
import { download } from '../../../ui/download.ts';
import { TextInput } from '../../../ui/TextInput.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import tables from '../preview/ColumnTable.module.css';
import { useFileAnswer } from '../review/use-file-answer.ts';
import { Pager } from './Pager.tsx';
import type { ReshapeProps } from './props.ts';
import styles from './Reshape.module.css';

const PAGE_ROWS = 50;

export function countMisfits({ columns }: TableSummary): number {
  return columns.reduce((sum, column) => sum + (column.nearly ?? column).misfits.count, 0);
}

function placeOf({ sheet, row, position }: Omit<Correction, 'value'>): string {
  return JSON.stringify([sheet, row, position]);
}

interface MisfitsProps extends ReshapeProps {
  /** Those that were typed over, as they were before. They stay listed, to be changed again. */
  touched: Misfit[];
  onTouch: (misfit: Misfit) => void;
}

/** Every value that does not fit its column, with a field to correct it in. */
export function Misfits({ touched, onTouch, ...props }: MisfitsProps): ReactNode {
  const { review, table, choices } = props;
  const { options } = choices;
  const [wanted, setPage] = useState(0);
  const found = useFileAnswer(props, wanted, (host) => host.misfits((wanted + 1) * PAGE_ROWS));
  const open = new Set(found?.map(placeOf));
  const typed = new Map(options.corrections?.map((it) => [placeOf(it), it.value]));
  const corrected = touched.filter((it) => typed.has(placeOf(it)));

  const sheetOrder = (it: Misfit): number => table.saved.findIndex((s) => s.sheet === it.sheet);
  const byPlace = new Map([...(found ?? []), ...corrected].map((it) => [placeOf(it), it]));
  const listed = [...byPlace.values()].toSorted(
    (a, b) => sheetOrder(a) - sheetOrder(b) || a.row - b.row || a.position - b.position,
  );
  const count = countMisfits(table);
  const pages = Math.max(Math.ceil((count + listed.length - open.size) / PAGE_ROWS), 1);
  const page = Math.min(wanted, pages - 1);

  function correct(misfit: Misfit, text: string): void {
    const place = placeOf(misfit);
    if (text === (typed.get(place) ?? misfit.value)) return;
    onTouch(misfit);
    const corrections = options.corrections?.filter((it) => placeOf(it) !== place);
    if (text === misfit.value) review.chooseOptions({ corrections });
    else review.choose({ options: withCorrection(options, misfit, text) });
  }
  async function save(): Promise<void> {
    const text = await review.worker.ask((host) => host.misfitsCsv());
    // The mark tells Excel that the text is UTF-8.
    const blob = new Blob(['\uFEFF', text], { type: 'text/csv' });
    download(blob, `${choices.name} - values that do not fit.csv`);
  }

  return (
    <>
      <div className={styles.bar}>
        <p>Type over a value, or clear it. Your file itself is not changed.</p>
        <Pager page={page} pages={pages} onChange={setPage} />
        <Button
          size="sm"
          icon={Download}
          disabled={count === 0}
          onClick={() => void save().catch(showErrorToast)}
        >
          Download the list
        </Button>
      </div>
      <div className={tables.frame}>
        <table aria-label="Values that do not fit" className={tables.table}>
          <thead>
            <tr>
              {['Row', 'Column', 'Expected', 'In the file', 'Corrected to', 'Fits'].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {listed.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS).map((misfit) => (
              <Line
                key={placeOf(misfit)}
                misfit={misfit}
                text={typed.get(placeOf(misfit)) ?? misfit.value}
                fits={!open.has(placeOf(misfit))}
                onCorrect={(text) => correct(misfit, text)}
              />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

interface LineProps {
  misfit: Misfit;
  text: string;
  fits: boolean;
  onCorrect: (text: string) => void;
}

function Line({ misfit, text, fits, onCorrect }: LineProps): ReactNode {
  const { sheet, row, column, type, value } = misfit;
  const where = sheet === undefined ? row : `${sheet}, ${row}`;
  return (
    <tr>
      <td>{where}</td>
      <td>{column}</td>
      <td>{TYPE_LABELS[type]}</td>
      <td>{value}</td>
      <td className={styles.correction}>
        <TextInput
          size="sm"
          aria-label={`${column} in row ${where}`}
          placeholder="Blank"
          defaultValue={text}
          onBlur={({ target }) => onCorrect(target.value)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && onCorrect(currentTarget.value)}
        />
      </td>
      <td className={fits ? styles.fits : styles.misfit}>{fits ? 'Yes' : 'No'}</td>
    </tr>
  );
}
