import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import styles from './toggle.module.css';

export interface ToggleProps extends Omit<ComponentProps<'input'>, 'onChange' | 'type'> {
  checked: boolean;
  onChange: (checked: boolean) => void;
  /** Without one, give an `aria-label`. */
  label?: ReactNode;
}

export function Checkbox({ label, onChange, className, ...rest }: ToggleProps): ReactNode {
  return (
    <label className={clsx(styles.row, className)}>
      <input
        type="checkbox"
        className={styles.checkbox}
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      {label}
    </label>
  );
}
