import { LayoutDashboard } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type CSSProperties, type ReactNode } from 'react';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { WidgetHost } from '../boards/host/WidgetHost.tsx';
import { layoutRows } from '../boards/layout.ts';
import type { Slide } from './slides.ts';
import styles from './SlideView.module.css';
import { whenDrawn } from './when-drawn.ts';

interface SlideViewProps {
  slide: Slide;
  isHidden: boolean;
  /** Called when a hidden slide is fit to be seen. */
  onReady: () => void;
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

  const rows = Math.max(layoutRows(slide.widgets), 1);
  return (
    <div
      ref={element}
      className={styles.slide}
      style={{ '--rows': rows } as CSSProperties}
      aria-hidden={isHidden}
      data-slide={slide.key}
    >
      {slide.widgets.map((widget) => (
        <div
          key={widget.id}
          style={{
            gridArea: `${widget.y + 1} / ${widget.x + 1} / span ${widget.h} / span ${widget.w}`,
          }}
        >
          <WidgetHost widget={widget} board={slide.live} mode="wall" className={styles.widget} />
        </div>
      ))}
      {slide.widgets.length === 0 && (
        <EmptyState icon={LayoutDashboard} title="This board is empty" className={styles.empty}>
          Widgets appear here as soon as someone adds them.
        </EmptyState>
      )}
    </div>
  );
}
