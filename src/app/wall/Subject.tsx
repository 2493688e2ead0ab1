import type { ReactNode } from 'react';
import styles from './Header.module.css';
import type { Slide } from './slides.ts';

/** The board's name, its page, and what its numbers are narrowed to, since nobody can ask a television. */
export function Subject({ slide }: { slide?: Pick<Slide, 'head' | 'page' | 'pages'> }): ReactNode {
  return (
    <div className={styles.subject}>
      {slide && <h1 className="truncate">{slide.head.name}</h1>}
      {slide && slide.pages > 1 && (
        <span className={styles.page}>
          {slide.page + 1} of {slide.pages}
        </span>
      )}
      {slide && slide.head.scope.length > 0 && (
        <p className={styles.scope}>{slide.head.scope.join(' · ')}</p>
      )}
    </div>
  );
}
