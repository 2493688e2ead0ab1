import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { useFieldControl } from './field-context.ts';
import styles from './input.module.css';

export function TextArea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  const field = useFieldControl();
  return (
    <textarea
      rows={4}
      className={clsx(styles.input, styles.area, className)}
      {...field}
      {...rest}
    />
  );
}
