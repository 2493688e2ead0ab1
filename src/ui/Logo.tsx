import type { ReactNode } from 'react';
import styles from './Logo.module.css';

/** Four tally strokes that rise like a bar chart, and the fifth across them. Sized by font-size. */
export function Logo({ markOnly }: { markOnly?: boolean }): ReactNode {
  return (
    <span className={styles.logo}>
      <svg viewBox="0 0 32 32" aria-hidden>
        <rect width="32" height="32" rx="8" />
        <path d="M9 14v10M13.7 12v12M18.3 10v14M23 8v16M6 21.5l20-7" />
      </svg>
      <span className={markOnly ? 'visually-hidden' : undefined}>Tallywall</span>
    </span>
  );
}
