import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { ToggleProps } from './Checkbox.tsx';
import styles from './toggle.module.css';

export function Switch({ label, onChange, className, ...rest }: ToggleProps): ReactNode {
  return (
    <label className={clsx(styles.row, className)}>
      <input
        type="checkbox"
        role="switch"
        aria-checked={rest.checked}
        className={styles.switch}
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      {label}
    </label>
  );
}
