import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { COLUMN_TYPES, TYPE_LABELS } from '../../../model/column.ts';
import { formatNumber } from '../../../model/format.ts';
import { withInferredTypes } from '../../../model/formula/check.ts';
import { withSourceFormats } from '../../../model/lookup.ts';
import { Field } from '../../../ui/Field.tsx';
import { Select } from '../../../ui/Select.tsx';
import { FormatField } from '../../../widgets/controls/FormatField.tsx';
import { liveDatasetAtom } from '../../state/live-datasets.ts';
import { ColumnForm, type ColumnDialogProps } from './ColumnForm.tsx';

const EXAMPLE = 1234.5678;
const TYPES = COLUMN_TYPES.map((value) => ({ value, label: TYPE_LABELS[value] }));

/** Adds a stored column, or renames and formats any column. */
export function ColumnDialog(props: ColumnDialogProps): ReactNode {
  const { dataset, column } = props;
  const [type, setType] = useState(column?.type ?? 'text');
  const [format, setFormat] = useState(column?.format);
  const isNumber = type === 'number';
  const { lookups } = useAtomValue(liveDatasetAtom(dataset.id));
  const unformatted = dataset.columns.map((it) =>
    it.id === column?.id ? { ...it, format: undefined } : it,
  );
  const inherited = withInferredTypes(
    withSourceFormats(unformatted, ({ id }) => lookups?.[id]?.format),
  ).find(({ id }) => id === column?.id)?.format;

  return (
    <ColumnForm
      {...props}
      size="sm"
      title={column ? 'Edit column' : 'New column'}
      define={() => (isNumber ? { type, format } : { type })}
    >
      {!column && (
        <Field label="Type">
          <Select value={type} options={TYPES} onChange={setType} />
        </Field>
      )}
      {isNumber && (
        <>
          <FormatField
            value={format}
            natural={inherited}
            onChange={(next) => setFormat(next ?? undefined)}
          />
          <p className="muted tabular">
            {formatNumber(EXAMPLE, { style: 'bare' })} shows as{' '}
            {formatNumber(EXAMPLE, format ?? inherited)}
          </p>
        </>
      )}
    </ColumnForm>
  );
}
