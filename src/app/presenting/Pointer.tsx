import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Cursor } from '../boards/together/Cursors.tsx';
import { pointers } from './presentation.ts';
import styles from './presenting.module.css';

/** The presenter's pointer, while it is over this widget. */
export function Pointer({ boardId, widgetId }: { boardId: string; widgetId: string }): ReactNode {
  const here = useAtomValue(pointers.atom(boardId)).find(({ value }) => value.widget === widgetId);
  return (
    here && (
      <div aria-hidden className={styles.pointer} data-chrome>
        <Cursor peer={here.peer} at={`${here.value.x * 100}cqw ${here.value.y * 100}cqh`} />
      </div>
    )
  );
}
