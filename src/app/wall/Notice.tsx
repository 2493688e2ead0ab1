import type { ReactNode } from 'react';
import type { ScreenNotice } from '../../model/screen.ts';
import styles from './Notice.module.css';

/** An alert's message: a banner, or for good news a moment's celebration. */
export function Notice({ title, text, isCelebration }: ScreenNotice): ReactNode {
  return (
    <div role="alert" className={isCelebration ? styles.celebration : styles.banner}>
      <strong>{title}</strong>
      {text}
    </div>
  );
}
