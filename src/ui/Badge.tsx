import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import styles from './Badge.module.css';
import tones from './tone.module.css';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'error';

interface BadgeProps extends ComponentProps<'span'> {
  tone?: Tone;
  icon?: LucideIcon;
  dot?: boolean;
}

/** Sized in em, so it scales with a wall screen. */
export function Badge({
  tone = 'neutral',
  icon: Icon,
  dot,
  className,
  children,
  ...rest
}: BadgeProps): ReactNode {
  return (
    <span className={clsx(styles.badge, tones.tone, className)} data-tone={tone} {...rest}>
      {dot && <span className={styles.dot} />}
      {Icon && <Icon aria-hidden />}
      {children}
    </span>
  );
}
