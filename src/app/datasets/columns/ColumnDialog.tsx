import { useState, type ReactNode } from 'react';
import { COLUMN_TYPES, TYPE_LABELS } from '../../../model/column.ts';
import { formatNumber } from '../../../model/format.ts';
import { Field } from '../../../ui/Field.tsx';
import { Select } from '../../../ui/Select.tsx';
import { FormatField } from '../../../widgets/controls/FormatField.tsx';
import { ColumnForm, type ColumnDialogProps } from './ColumnForm.tsx';

const EXAMPLE = 1234.5678;
const TYPES = COLUMN_TYPES.map((value) => ({ value, label: TYPE_LABELS[value] }));

/** Adds a stored column, or renames and formats any column. */
export function ColumnDialog(props: ColumnDialogProps): ReactNode {
  const { column } = props;
  const [type, setType] = useState(column?.type ?? 'text');
  const [format, setFormat] = useState(column?.format);
  const isNumber = type === 'number';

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
          <FormatField value={format} onChange={(next) => setFormat(next ?? undefined)} />
          <p className="muted tabular">
            {EXAMPLE} shows as {formatNumber(EXAMPLE, format)}
          </p>
        </>
      )}
    </ColumnForm>
  );
}
