import { useAtomValue } from 'jotai';
import { useEffect, useState, type RefObject } from 'react';
import { leaderAtom } from '../presenting/presentation.ts';
import { figureOf } from '../presenting/scroll.ts';

/** Gives a way to scroll a widget into sight. One that stops being enlarged is brought there too. */
export function useReveal(
  scroller: RefObject<HTMLElement | null>,
  enlarged: string | undefined,
): (widget: string | null) => void {
  const isFollowing = useAtomValue(leaderAtom) !== undefined;
  const [wanted, setWanted] = useState<{ id: string | null }>();
  if (isFollowing ? wanted : enlarged && wanted?.id !== enlarged)
    setWanted(isFollowing ? undefined : { id: enlarged! });

  useEffect(() => {
    const [element, id] = [scroller.current, wanted?.id];
    if (!element || !id || enlarged) return undefined;
    // The grid has no widgets until it has measured itself.
    const resizes = new ResizeObserver(() => {
      const figure = figureOf(element, id);
      figure?.scrollIntoView({ block: 'nearest' });
      if (figure) resizes.disconnect();
    });
    resizes.observe(element.lastElementChild!);
    return () => resizes.disconnect();
  }, [scroller, wanted, enlarged]);

  return (id) => setWanted({ id });
}
