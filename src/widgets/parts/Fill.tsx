import type { ReactNode } from 'react';
import styles from './parts.module.css';

/** A column as tall as the widget, with a footnote on what the picture leaves out. */
export function Fill({ note, children }: { note?: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.fill}>
      {children}
      {note && <p className={styles.note}>{note}</p>}
    </div>
  );
}
