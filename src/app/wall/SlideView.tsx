import { ClockAlert, LayoutDashboard } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type CSSProperties, type ReactNode } from 'react';
import type { PublishedWidget } from '../../model/publication.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { layoutRows } from '../boards/layout.ts';
import { useFileUrl } from '../files/use-file-url.ts';
import { PublishedWidgetView } from '../published/PublishedWidgetView.tsx';
import type { Slide } from './slides.ts';
import styles from './SlideView.module.css';
import { whenDrawn } from './when-drawn.ts';

const FIGURES = ['number', 'progress'];
/** The height that a figure gets at least, in ordinary rows. */
const FIGURE_ROWS = 4.2;

interface SlideViewProps {
  slide: Pick<Slide, 'key' | 'head' | 'cells'>;
  isHidden?: boolean;
  /** Called when a hidden slide is fit to be seen. */
  onReady?: () => void;
}

function useStoredPicture({ picture }: PublishedWidget): string | undefined {
  return useFileUrl(picture);
}

export function SlideView({ slide, isHidden, onReady }: SlideViewProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const ready = useEffectEvent(() => onReady?.());
  useEffect(() => {
    if (!isHidden || !element.current) return undefined;
    const left = new AbortController();
    void whenDrawn(element.current, left.signal).then(() => left.signal.aborted || ready());
    return () => left.abort();
  }, [isHidden]);

  const heights = rowHeights(slide.cells);
  const late = slide.cells.flatMap(({ widget }) => (widget.late ? describeLate(widget.late) : []));
  return (
    <div
      ref={element}
      className={styles.slide}
      style={{ '--rows': heights.length } as CSSProperties}
      aria-hidden={isHidden}
      data-slide={slide.key}
    >
      {late.length > 0 && (
        <p role="status" className={styles.late}>
          <ClockAlert aria-hidden />
          {[...new Set(late)].join(' · ')}
        </p>
      )}
      <div
        className={styles.tiles}
        style={{ gridTemplateRows: heights.map((it) => `minmax(0, ${it}fr)`).join(' ') }}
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
    </div>
  );
}

function describeLate({ dataset, parts, text }: NonNullable<PublishedWidget['late']>): string {
  return `${[dataset, parts].filter(Boolean).join(', ')}: ${text}`;
}

/** Rows that hold a low tile with one figure are stretched, since that is what is read from afar. */
function rowHeights(cells: Slide['cells']): number[] {
  const figures = cells.filter(({ widget }) => FIGURES.includes(widget.drawing?.kind ?? ''));
  return Array.from({ length: Math.max(layoutRows(cells), 1) }, (_, row) =>
    Math.max(
      1,
      ...figures.filter(({ y, h }) => y <= row && row < y + h).map(({ h }) => FIGURE_ROWS / h),
    ),
  );
}
