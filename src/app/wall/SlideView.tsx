import { LayoutDashboard } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type CSSProperties, type ReactNode } from 'react';
import type { PublishedWidget } from '../../model/publication.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { layoutRows } from '../boards/layout.ts';
import { useFileUrl } from '../files/use-file-url.ts';
import { PublishedWidgetView } from '../published/PublishedWidgetView.tsx';
import type { Slide } from './slides.ts';
import styles from './SlideView.module.css';
import { whenDrawn } from './when-drawn.ts';

interface SlideViewProps {
  slide: Slide;
  isHidden: boolean;
  /** Called when a hidden slide is fit to be seen. */
  onReady: () => void;
}

function useStoredPicture({ picture }: PublishedWidget): string | undefined {
  return useFileUrl(picture);
}

export function SlideView({ slide, isHidden, onReady }: SlideViewProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const ready = useEffectEvent(onReady);
  useEffect(() => {
    if (!isHidden || !element.current) return undefined;
    const left = new AbortController();
    void whenDrawn(element.current, left.signal).then(() => left.signal.aborted || ready());
    return () => left.abort();
  }, [isHidden]);

  const rows = Math.max(layoutRows(slide.cells), 1);
  return (
    <div
      ref={element}
      className={styles.slide}
      style={{ '--rows': rows } as CSSProperties}
      aria-hidden={isHidden}
      data-slide={slide.key}
    >
      {slide.cells.map(({ id, x, y, w, h, widget }) => (
        <div key={id} style={{ gridArea: `${y + 1} / ${x + 1} / span ${h} / span ${w}` }}>
          <PublishedWidgetView
            widget={widget}
            calendar={slide.head.calendar}
            mode="wall"
            usePicture={useStoredPicture}
            className={styles.widget}
          />
        </div>
      ))}
      {slide.cells.length === 0 && (
        <EmptyState icon={LayoutDashboard} title="This board is empty" className={styles.empty}>
          Widgets appear here as soon as someone adds them.
        </EmptyState>
      )}
    </div>
  );
}
