import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Select } from '../../ui/Select.tsx';
import { datasetsAtom } from './dataset-atoms.ts';

interface DatasetSelectProps {
  value: string | null | undefined;
  onChange: (datasetId: string) => void;
  /** One that is not on offer. */
  except?: string;
  size?: 'sm';
  'aria-label'?: string;
}

export function DatasetSelect({ value, except, ...rest }: DatasetSelectProps): ReactNode {
  const options = [...useAtomValue(datasetsAtom).values()]
    .filter(({ id }) => id !== except)
    .map(({ id, name }) => ({ value: id, label: name }))
    .toSorted((a, b) => a.label.localeCompare(b.label));
  return (
    <Select
      value={value ?? undefined}
      options={options}
      disabled={options.length === 0}
      placeholder={options.length > 0 ? 'Choose a dataset…' : 'No datasets yet'}
      {...rest}
    />
  );
}
