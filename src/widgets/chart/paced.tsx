import {
  memo,
  startTransition,
  useEffect,
  useEffectEvent,
  useState,
  type ComponentType,
  type ReactNode,
} from 'react';
import type { ViewProps } from '../contract.ts';

const TURN_MS = 250;
/** So many turns can be saved up, which lets one change redraw a whole board at once. */
const SAVED_TURNS = 12;

let bookedUntil = -Infinity;

/** Books the next turn among all the page's charts, and says how long it is until then. */
function bookTurn(): number {
  const now = performance.now();
  bookedUntil = Math.max(bookedUntil, now - SAVED_TURNS * TURN_MS) + TURN_MS;
  return bookedUntil - now;
}

/**
 * A chart takes about a frame to draw, and a feed can bring new results every frame. A change after
 * a quiet spell shows at once, as does one of settings or filters. In a stream of changes the
 * charts take turns, so that the page stays as smooth with twenty of them as with one.
 */
export function paced<Props extends Pick<ViewProps, 'scope'>>(
  Chart: ComponentType<Props>,
): ComponentType<Props> {
  const MemoChart = memo((props: Props) => <Chart {...props} />);
  return function Paced(props: Props): ReactNode {
    const [shown, setShown] = useState(props);
    if (props.scope !== shown.scope) setShown(props);

    const isStale = props !== shown;
    const draw = useEffectEvent(() => startTransition(() => setShown(props)));
    useEffect(() => {
      if (!isStale) return;
      const wait = bookTurn();
      if (wait <= 0) return draw();
      const timer = setTimeout(draw, wait);
      return () => clearTimeout(timer);
    }, [isStale, shown]);
    return <MemoChart {...shown} />;
  };
}
