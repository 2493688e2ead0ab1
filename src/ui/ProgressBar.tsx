import clsx from 'clsx';
import type { ReactNode } from 'react';
import styles from './ProgressBar.module.css';

interface ProgressBarProps {
  label: string;
  /** From 0 to 1; leave it out while the amount of work is unknown. */
  value?: number;
  tone?: 'accent' | 'success' | 'warning' | 'error';
  className?: string;
}

export function ProgressBar({ label, value, tone, className }: ProgressBarProps): ReactNode {
  const percent =
    value === undefined ? undefined : Math.round(Math.min(Math.max(value, 0), 1) * 100);
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className={clsx(styles.track, className)}
      data-tone={tone}
    >
      {percent === undefined ? (
        <div className={styles.sweep} />
      ) : (
        <div className={styles.fill} style={{ width: `${percent}%` }} />
      )}
    </div>
  );
}
