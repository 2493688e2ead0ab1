import type { ReactNode } from 'react';
import type { ViewProps } from '../contract.ts';
import { Markdown } from './Markdown.tsx';
import type { TextConfig } from './spec.ts';
import styles from './View.module.css';

export function View({
  config: { markdown, align, large },
  mode,
}: ViewProps<TextConfig>): ReactNode {
  return (
    <div className={styles.text} data-align={align} data-large={large} data-mode={mode}>
      {markdown.trim() ? (
        <Markdown text={markdown} />
      ) : (
        <p className="muted">Nothing is written here yet.</p>
      )}
    </div>
  );
}
