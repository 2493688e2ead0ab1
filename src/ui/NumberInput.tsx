import type { ReactNode } from 'react';
import { parseTypedNumber } from './parse-typed-number.ts';
import { TextInput, type TextInputProps } from './TextInput.tsx';
import { useDraft } from './use-draft.ts';

interface NumberInputProps extends Omit<TextInputProps, 'value' | 'onChange' | 'onBlur'> {
  value: number | null;
  /** Called with each acceptable number typed, and with null when the input is emptied. */
  onChange: (value: number | null) => void;
  min?: number;
  max?: number;
  integer?: boolean;
}

export function NumberInput({
  value,
  onChange,
  min = -Infinity,
  max = Infinity,
  integer,
  ...rest
}: NumberInputProps): ReactNode {
  function read(text: string): number | null | undefined {
    if (text.trim() === '') return null;
    const number = parseTypedNumber(text);
    if (number === undefined || number < min || number > max) return undefined;
    return integer && !Number.isInteger(number) ? undefined : number;
  }

  const draft = useDraft(String(value ?? ''), (text) => {
    const number = read(text);
    if (number !== undefined) onChange(number);
  });
  const invalid = read(draft.value) === undefined && { 'aria-invalid': true };
  return (
    <TextInput
      inputMode={min >= 0 ? 'decimal' : 'text'}
      autoComplete="off"
      {...rest}
      {...draft}
      {...invalid}
    />
  );
}
