import { Tv } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Widget } from '../../../model/board.ts';
import { showsBoard, useScreens } from '../../screens/use-screens.ts';
import { orientationOf, wallPages } from '../../wall/pages.ts';
import { cellStyle } from '../layout.ts';
import styles from './on-screens.module.css';

interface PageBreaksProps {
  boardId: string;
  /** As it is drawn. */
  layout: Widget[];
}

/** Where a screen that shows this board begins a new page: a line above each widget that starts one. */
export function PageBreaks({ boardId, layout }: PageBreaksProps): ReactNode {
  const screens = useScreens().filter((it) => showsBoard(it, boardId));
  const screen = screens.find((it) => orientationOf(it) === 'landscape') ?? screens[0];
  if (!screen) return null;

  const pages = wallPages(layout, orientationOf(screen));
  const pageOf = ({ id }: Widget): number =>
    pages.findIndex((page) => page.some((it) => it.id === id));
  const isAbove = (a: Widget, b: Widget): boolean =>
    a.y < b.y && a.x < b.x + b.w && b.x < a.x + a.w;
  const starts = layout.filter(
    (it) =>
      pageOf(it) > 0 && !layout.some((other) => pageOf(other) === pageOf(it) && isAbove(other, it)),
  );
  return starts.map((widget) => (
    <div key={widget.id} className={styles.break} style={cellStyle(widget)} data-chrome>
      {starts.find((it) => pageOf(it) === pageOf(widget)) === widget && (
        <span>
          <Tv aria-hidden /> Page {pageOf(widget) + 1} on {screen.name}
        </span>
      )}
    </div>
  ));
}
