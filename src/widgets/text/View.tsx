import { Markdown } from 'markdown-to-jsx/react';
import type { ReactNode } from 'react';
import type { ViewProps } from '../contract.ts';
import type { TextConfig } from './spec.ts';
import styles from './View.module.css';

const OPTIONS = {
  disableParsingRawHTML: true,
  forceBlock: true,
  wrapper: null,
  overrides: {
    a: { props: { target: '_blank', rel: 'noopener noreferrer' } },
    // An image would tell its host who looks at the board; the image widget shows our own files.
    img: ({ alt }: { alt?: string }) => alt,
    // The page has its own top-level heading.
    h1: { component: 'h2' as const, props: { className: styles.title } },
  },
};

export function View({
  config: { markdown, align, large },
  mode,
}: ViewProps<TextConfig>): ReactNode {
  return (
    <div className={styles.text} data-align={align} data-large={large} data-mode={mode}>
      {markdown.trim() ? (
        <Markdown options={OPTIONS}>{markdown}</Markdown>
      ) : (
        <p className="muted">Nothing is written here yet.</p>
      )}
    </div>
  );
}
