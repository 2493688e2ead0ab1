import { useLayoutEffect, useState, type ReactNode } from 'react';
import { Area as RechartsArea, type AreaProps } from 'recharts';

const numbersInUse = new Set<number>();

/**
 * Recharts remembers each area's id for as long as the page lives, and a wall mounts charts for
 * months. So an id is used again once it is free.
 */
export function Area(props: AreaProps<unknown, unknown>): ReactNode {
  const [number, setNumber] = useState<number>();
  useLayoutEffect(() => {
    let free = 0;
    while (numbersInUse.has(free)) free++;
    numbersInUse.add(free);
    // oxlint-disable-next-line react/set-state-in-effect -- A render may be dropped, and so cannot claim one.
    setNumber(free);
    return () => void numbersInUse.delete(free);
  }, []);
  return number === undefined ? null : <RechartsArea {...props} id={`area-${number}`} />;
}
