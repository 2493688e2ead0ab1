import clsx from 'clsx';
import type { ReactNode } from 'react';
import styles from './Table.module.css';

interface TableProps {
  label: string;
  className?: string;
  /** Plain `thead` and `tbody`. A cell with `data-align="end"` aligns right. */
  children: ReactNode;
}

export function Table({ label, className, children }: TableProps): ReactNode {
  return (
    <div className={clsx(styles.frame, className)}>
      <table aria-label={label} className={styles.table}>
        {children}
      </table>
    </div>
  );
}
