import type { ReactNode } from 'react';
import { Field } from '../../ui/Field.tsx';
import { Select } from '../../ui/Select.tsx';
import type { ConfigPatch } from '../contract.ts';
import type { ComparisonConfig } from '../questions/comparison.ts';
import type { RowSelection } from '../questions/row-selection.ts';

const OPTIONS = [
  { value: 'none', label: 'Nothing' },
  { value: 'period', label: 'The previous period' },
  { value: 'week', label: 'The same weekday last week' },
  { value: 'year', label: 'The same period last year' },
] as const;

interface ComparisonFieldProps {
  config: ComparisonConfig & RowSelection;
  onChange: (patch: ConfigPatch<ComparisonConfig>) => void;
  /** For a widget that has a switch of its own for comparing. */
  required?: boolean;
  /** Why the widget's other settings keep the comparison from showing. */
  obstacle?: string;
}

export function ComparisonField({
  config,
  onChange,
  required,
  obstacle,
}: ComparisonFieldProps): ReactNode {
  const value = config.compareWith ?? (required ? 'period' : 'none');
  const hints = [
    !config.range && 'The comparison shows once this widget or its board has a date range.',
    (value === 'week' || value === 'year') && `The range can be a ${value} long at most.`,
  ];
  const hint = obstacle ?? hints.filter(Boolean).join(' ');
  return (
    <Field label={required ? 'Earlier period' : 'Compare with'} hint={value !== 'none' && hint}>
      <Select
        value={value}
        options={required ? OPTIONS.slice(1) : OPTIONS}
        onChange={(it) => onChange({ compareWith: it === 'none' ? null : it })}
      />
    </Field>
  );
}
