import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useFieldControl } from './field-context.ts';
import styles from './input.module.css';

export interface TextInputProps extends Omit<ComponentProps<'input'>, 'size'> {
  size?: 'sm' | 'md' | 'lg';
  icon?: LucideIcon;
}

export function TextInput({ size, icon: Icon, className, ...rest }: TextInputProps): ReactNode {
  const props = { ...useFieldControl(), 'data-size': size, ...rest };
  if (!Icon) return <input className={clsx(styles.input, className)} {...props} />;
  return (
    <span className={clsx(styles.adorned, className)}>
      <Icon aria-hidden />
      <input className={styles.input} {...props} />
    </span>
  );
}
