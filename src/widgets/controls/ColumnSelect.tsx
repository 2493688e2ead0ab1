import type { ReactNode } from 'react';
import type { Column, ColumnId, ColumnType } from '../../model/column.ts';
import { Select } from '../../ui/Select.tsx';

export const TIME_TYPES: readonly ColumnType[] = ['date', 'datetime'];
export const CATEGORY_TYPES: readonly ColumnType[] = ['text', 'boolean', 'number'];

interface ColumnSelectProps {
  columns: readonly Column[];
  /** Offers only columns of these types. */
  types?: readonly ColumnType[];
  value: ColumnId | undefined;
  onChange: (column: ColumnId) => void;
  /** Adds a first choice that stands for no column. */
  none?: { label: string; onChoose: () => void };
  'aria-label'?: string;
}

export function ColumnSelect({
  columns,
  types,
  value,
  onChange,
  none,
  ...rest
}: ColumnSelectProps): ReactNode {
  const offered = columns.filter(({ id, type }) => id === value || !types || types.includes(type));
  const options = offered.map(({ id, name }) => ({ value: id, label: name }));
  const removed = value !== undefined && !columns.some(({ id }) => id === value);
  return (
    <Select
      value={value ?? (none && 'none')}
      options={none ? [{ value: 'none', label: none.label }, ...options] : options}
      placeholder={removed ? 'Removed column' : 'Choose a column…'}
      aria-invalid={removed || undefined}
      onChange={(id) => (id === 'none' ? none?.onChoose() : onChange(id))}
      {...rest}
    />
  );
}
