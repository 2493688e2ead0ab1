import type { ReactNode } from 'react';
import { textWidth } from '../chart/text.ts';
import { NO_VALUE } from '../labels/format-value.ts';
import { Flash } from './Flash.tsx';
import styles from './Hero.module.css';

/** A figure as large as its `sized` box allows. `share` is how much of the width it may take. */
export function Hero({ text, share = 1 }: { text: string; share?: number }): ReactNode {
  const widthLimit = (100 * share) / Math.max(textWidth(text), 3);
  return (
    <p
      className={styles.hero}
      data-blank={text === NO_VALUE}
      style={{ fontSize: `max(1em, min(var(--hero-size), ${widthLimit.toFixed(2)} * var(--cqw)))` }}
    >
      <Flash>{text}</Flash>
    </p>
  );
}
