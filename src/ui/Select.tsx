import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useFieldControl } from './field-context.ts';
import styles from './input.module.css';

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
  disabled?: boolean;
  /** The heading that it is listed under. */
  group?: string;
}

interface SelectProps<Value extends string> extends Omit<
  ComponentProps<'select'>,
  'value' | 'onChange' | 'size' | 'children'
> {
  value: Value | undefined;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
  /** Shown while the value is none of the options. */
  placeholder?: string;
  size?: 'sm' | 'md' | 'lg';
}

export function Select<Value extends string>({
  value,
  options,
  onChange,
  placeholder = 'Choose…',
  size,
  className,
  ...rest
}: SelectProps<Value>): ReactNode {
  const field = useFieldControl();
  const known = options.some((option) => option.value === value);
  return (
    <span className={clsx(styles.adorned, className)}>
      <select
        className={clsx(styles.input, styles.select)}
        data-size={size}
        value={known ? value : ''}
        onChange={(event) => onChange(event.target.value as Value)}
        {...field}
        {...rest}
      >
        {!known && (
          <option value="" disabled>
            {placeholder}
          </option>
        )}
        {[...new Set(options.map(({ group }) => group))].map((group) => {
          const members = options
            .filter((option) => option.group === group)
            .map((option) => (
              <option key={option.value} value={option.value} disabled={option.disabled}>
                {option.label}
              </option>
            ));
          return group ? (
            <optgroup key={group} label={group}>
              {members}
            </optgroup>
          ) : (
            members
          );
        })}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}
