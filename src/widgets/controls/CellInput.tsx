import { useId, type ReactNode } from 'react';
import type { Column } from '../../model/column.ts';
import type { Cell } from '../../model/row.ts';
import { Zone } from '../../model/zone.ts';
import { Select } from '../../ui/Select.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useDraft } from '../../ui/use-draft.ts';
import type { LoadValues } from '../contract.ts';
import { asNumber } from '../labels/format-value.ts';
import { NumberInput } from './NumberInput.tsx';
import { useColumnValues } from './use-column-values.ts';

const YES_OR_NO = [
  { value: 'true', label: 'Yes' },
  { value: 'false', label: 'No' },
];

interface CellInputProps {
  column: Pick<Column, 'id' | 'type' | 'format'>;
  value: Cell;
  /** Null while the input is empty. */
  onChange: (value: Cell) => void;
  timeZone: string;
  loadValues?: LoadValues;
}

/** One value of a column's type. */
export function CellInput(props: CellInputProps): ReactNode {
  const { column, value, onChange } = props;
  switch (column.type) {
    case 'text':
      return <TextCell {...props} />;
    case 'number':
      return (
        <NumberInput
          aria-label="Value"
          value={asNumber(value)}
          format={column.format}
          onChange={onChange}
        />
      );
    case 'boolean':
      return (
        <Select
          aria-label="Value"
          value={String(value)}
          options={YES_OR_NO}
          onChange={(it) => onChange(it === 'true')}
        />
      );
    case 'date':
    case 'datetime':
      return <TimeCell {...props} />;
  }
}

function TextCell({ column, value, onChange, loadValues }: CellInputProps): ReactNode {
  const listId = useId();
  const draft = useDraft(String(value ?? ''), (text) => onChange(text || null));
  const suggestions = useColumnValues(loadValues, column.id, draft.value).filter(
    (it) => typeof it === 'string',
  );
  return (
    <>
      <TextInput
        aria-label="Value"
        placeholder="Value"
        list={listId}
        autoComplete="off"
        {...draft}
      />
      <datalist id={listId}>
        {suggestions.map((text) => (
          <option key={text}>{text}</option>
        ))}
      </datalist>
    </>
  );
}

function toWallClock(cell: Cell, timeZone: string): string {
  const time = Date.parse(String(cell));
  return Number.isNaN(time)
    ? ''
    : new Date(Zone.named(timeZone).toWall(time)).toISOString().slice(0, 16);
}

function fromWallClock(text: string, timeZone: string): string {
  return new Date(Zone.named(timeZone).toInstant(Date.parse(`${text}Z`))).toISOString();
}

function TimeCell({ column, value, onChange, timeZone }: CellInputProps): ReactNode {
  const isDate = column.type === 'date';
  const draft = useDraft(isDate ? String(value ?? '') : toWallClock(value, timeZone), (text) => {
    if (text === '') onChange(null);
    else onChange(isDate ? text : fromWallClock(text, timeZone));
  });
  return (
    <TextInput
      aria-label="Value"
      type={isDate ? 'date' : 'datetime-local'}
      max={isDate ? '9999-12-31' : '9999-12-31T23:59'}
      {...draft}
    />
  );
}
