import { dequal } from 'dequal';
import { useAtomValue } from 'jotai';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import {
  MAX_ORDERED_VALUES,
  VALUE_COLOURS,
  type Column,
  type OrderedValue,
} from '../../../model/column.ts';
import { formatCount } from '../../../model/format.ts';
import { Button } from '../../../ui/Button.tsx';
import { FormDialog } from '../../../ui/FormDialog.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Select } from '../../../ui/Select.tsx';
import { Spinner } from '../../../ui/Spinner.tsx';
import { asTitle } from '../../../widgets/labels/columns.ts';
import { seriesColour } from '../../../widgets/results/colours.ts';
import { evidentOrder } from '../../../widgets/results/value-order.ts';
import { calendarAtom } from '../../state/atoms.ts';
import { useLiveQueries } from '../../state/use-live-queries.ts';
import { changeColumn } from '../dataset-actions.ts';
import { listedColumnsAtom } from '../listed.ts';
import styles from './ValueOrder.module.css';

const COLOURS = [
  { value: 'auto' as const, label: 'Automatic' },
  ...VALUE_COLOURS.toSorted().map((value) => ({ value, label: asTitle(value) })),
];

interface ValueOrderDialogProps {
  datasetId: string;
  column: Column;
  onClose: () => void;
}

/** Gives a text column's values the order and colours that they have in every chart. */
export function ValueOrderDialog({ datasetId, column, onClose }: ValueOrderDialogProps): ReactNode {
  const { weekStart } = useAtomValue(calendarAtom);
  const [chosen, choose] = useState<OrderedValue[] | undefined>(column.values);
  const [isAutomatic, setAutomatic] = useState(false);
  const [isSaving, setSaving] = useState(false);
  const [known, know] = useState(column.values);
  const stored = useAtomValue(listedColumnsAtom(datasetId))?.find(
    ({ id }) => id === column.id,
  )?.values;
  const found = useLiveQueries(datasetId, {
    values: {
      kind: 'summary',
      measures: [{ op: 'count' }],
      groupBy: [{ column: column.id, top: MAX_ORDERED_VALUES }],
      filter: { column: column.id, op: 'not-blank' },
      order: { by: 'measure', descending: true },
    },
  })?.results.values;
  const summary = found?.kind === 'summary' ? found : undefined;
  const present = summary?.marks.map(({ key }) => String(key)) ?? [];
  const first = chosen ?? evidentOrder(present, weekStart) ?? [];
  const rest = present.filter((value) => !first.some((it) => it.value === value));
  const listed = [...first, ...rest.map((value): OrderedValue => ({ value }))].slice(
    0,
    MAX_ORDERED_VALUES,
  );

  function change(next: OrderedValue[] | undefined): void {
    choose(next);
    setAutomatic(next === undefined);
  }
  async function save(signal: AbortSignal): Promise<void> {
    setSaving(true);
    const values = isAutomatic ? null : listed;
    await changeColumn(datasetId, { id: column.id, values }, signal).finally(() =>
      setSaving(false),
    );
  }
  const move = (place: number, by: number): void =>
    change(listed.toSpliced(place, 1).toSpliced(place + by, 0, listed[place]!));

  return (
    <FormDialog
      title={`Order and colours of “${column.name}”`}
      description="Every chart of this dataset follows them. A value that comes later goes last."
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {!isSaving && !dequal(stored, known) && (
        <Notice
          tone="warning"
          action={
            <Button
              size="sm"
              onClick={() => {
                know(stored);
                change(stored);
              }}
            >
              Start from theirs
            </Button>
          }
        >
          Someone has just changed these. Saving would replace their change.
        </Notice>
      )}
      {!found && <Spinner label="Loading the values" />}
      {found?.kind === 'problem' && <p className="muted">{found.message}</p>}
      {summary && listed.length === 0 && <p className="muted">This column has no values yet.</p>}
      <ol aria-label="Values" className={styles.values}>
        {listed.map(({ value, colour }, place) => (
          <li key={value}>
            <span
              className={styles.swatch}
              style={colour && { background: seriesColour(VALUE_COLOURS.indexOf(colour)) }}
            />
            <span className="truncate" title={value}>
              {value}{' '}
              {summary && !present.includes(value) && summary.groupCount === present.length && (
                <small className="muted">No rows</small>
              )}
            </span>
            <Select
              size="sm"
              aria-label={`Colour of ${value}`}
              value={colour ?? 'auto'}
              options={COLOURS}
              onChange={(it) =>
                change(listed.with(place, { value, colour: it === 'auto' ? undefined : it }))
              }
            />
            <IconButton
              icon={ArrowUp}
              size="sm"
              label={`Move ${value} up`}
              disabled={place === 0}
              onClick={() => move(place, -1)}
            />
            <IconButton
              icon={ArrowDown}
              size="sm"
              label={`Move ${value} down`}
              disabled={place === listed.length - 1}
              onClick={() => move(place, 1)}
            />
          </li>
        ))}
      </ol>
      {summary && summary.groupCount > present.length && (
        <p className="muted">
          These are the commonest of {formatCount(summary.groupCount, 'value')}.
        </p>
      )}
      {chosen && (
        <Button size="sm" className={styles.reset} onClick={() => change(undefined)}>
          Go back to automatic
        </Button>
      )}
    </FormDialog>
  );
}
