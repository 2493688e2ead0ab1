import type { ReactNode } from 'react';
import type { NumberFormat } from '../../model/column.ts';
import { NumberInput } from '../../ui/NumberInput.tsx';

const UNITS: Partial<Record<NumberFormat['style'], string>> = {
  percent: 'Percent',
  duration: 'Seconds',
};

interface AmountInputProps {
  value: number | null | undefined;
  format: NumberFormat | undefined;
  onChange: (value: number | null) => void;
  'aria-label'?: string;
}

/** Scaling by 100 leaves binary noise: 0.07 would show as 7.000000000000001. */
function scaled(value: number, factor: number): number {
  return factor === 1 ? value : Number((value * factor).toPrecision(14));
}

/** A number in the units that people see, so 25% is typed as 25. */
export function AmountInput({ value, format, onChange, ...rest }: AmountInputProps): ReactNode {
  const factor = format?.style === 'percent' ? 100 : 1;
  return (
    <NumberInput
      value={value == null ? null : scaled(value, factor)}
      placeholder={format && UNITS[format.style]}
      onChange={(typed) => onChange(typed === null ? null : scaled(typed, 1 / factor))}
      {...rest}
    />
  );
}
