import { LayoutDashboard } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PublishedBoard } from '../../model/publication.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { cellStyle, isSmall, resolveLayout } from '../boards/layout.ts';
import styles from './PublishedGrid.module.css';
import { PublishedWidgetView, type UsePicture } from './PublishedWidgetView.tsx';

interface PublishedGridProps {
  board: PublishedBoard;
  usePicture: UsePicture;
}

/** A board as a link shows it. One widget alone fills the page. */
export function PublishedGrid({
  board: { head, widgets },
  usePicture,
}: PublishedGridProps): ReactNode {
  const layout = resolveLayout(Object.values(widgets));
  if (layout.length === 0)
    return <EmptyState icon={LayoutDashboard} title="There is nothing to show" />;

  // On a phone small widgets go in pairs, and one without a partner takes the whole row.
  const paired = new Set<string>();
  for (const [index, placed] of layout.entries()) {
    const next = layout[index + 1];
    if (!paired.has(placed.id) && next && isSmall(placed) && isSmall(next))
      paired.add(placed.id).add(next.id);
  }

  return (
    <div className={layout.length === 1 ? styles.alone : styles.grid}>
      {layout.map((placed) => (
        <div
          key={placed.id}
          style={cellStyle(placed)}
          data-paired={paired.has(placed.id) || undefined}
        >
          <PublishedWidgetView
            widget={widgets[placed.id] ?? placed}
            calendar={head.calendar}
            mode="app"
            usePicture={usePicture}
          />
        </div>
      ))}
    </div>
  );
}
