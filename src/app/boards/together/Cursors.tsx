import { useAtomValue } from 'jotai';
import { MousePointer2 } from 'lucide-react';
import { useEffect, type ReactNode, type RefObject } from 'react';
import { personColour } from '../../../ui/colour-slot.ts';
import type { Peer } from '../../presence/peers.ts';
import { isPresentingAtom } from '../../presenting/presentation.ts';
import { cursors } from './signals.ts';
import styles from './together.module.css';

interface CursorsProps {
  boardId: string;
  /** The element that positions are measured in, and that these are drawn over. */
  area: RefObject<HTMLElement | null>;
}

/** Shows the others' pointers, and shares this one. */
export function Cursors({ boardId, area }: CursorsProps): ReactNode {
  // A presenter's pointer goes by widget, so that it also shows on a phone.
  const isPresenting = useAtomValue(isPresentingAtom);
  useEffect(() => {
    const element = area.current;
    if (!element || isPresenting) return undefined;
    const leave = (): void => cursors.share(boardId, null);
    const move = ({ clientX, clientY, pointerType }: PointerEvent): void => {
      const { left, top, width } = element.getBoundingClientRect();
      const place = { x: (clientX - left) / width, y: Math.round(clientY - top) };
      if (pointerType !== 'touch') cursors.share(boardId, place);
    };
    element.addEventListener('pointermove', move);
    element.addEventListener('pointerleave', leave);
    addEventListener('blur', leave);
    return () => {
      element.removeEventListener('pointermove', move);
      element.removeEventListener('pointerleave', leave);
      removeEventListener('blur', leave);
      leave();
    };
  }, [boardId, area, isPresenting]);

  return (
    <div aria-hidden className={styles.cursors}>
      {useAtomValue(cursors.atom(boardId)).map(({ peer, value: { x, y } }) => (
        <Cursor key={peer.key} peer={peer} at={`${x * 100}cqw ${y}px`} />
      ))}
    </div>
  );
}

/** `at` is a CSS translation. */
export function Cursor({ peer, at }: { peer: Peer; at: string }): ReactNode {
  const colour = personColour(peer.userId);
  return (
    <div data-cursor className={styles.cursor} style={{ color: colour, translate: at }}>
      <MousePointer2 />
      <span className={styles.name} style={{ background: colour }}>
        {peer.name}
      </span>
    </div>
  );
}
