import { useEffect, useEffectEvent, useState } from 'react';
import type { Page, ViewProps } from '../contract.ts';

const WALL_PAGE_MS = 8000;

export interface Paging extends Page {
  total: number;
  /** Wraps around at either end. */
  turn: (by: number) => void;
}

/** On the wall, the pages turn by themselves. */
export function usePaging(total: number, fits: number, mode: ViewProps['mode']): Paging {
  const limit = Math.max(Math.floor(fits), 1);
  const pages = Math.max(Math.ceil(total / limit), 1);
  const [wanted, setWanted] = useState(0);
  const page = wanted < pages ? wanted : 0;
  const turn = (by: number): void => setWanted((page + by + pages) % pages);

  const advance = useEffectEvent(() => turn(1));
  const automatic = mode === 'wall' && pages > 1;
  useEffect(() => {
    if (!automatic) return;
    const timer = setInterval(() => advance(), WALL_PAGE_MS);
    return () => clearInterval(timer);
  }, [automatic]);

  return { offset: page * limit, limit, total, turn };
}
