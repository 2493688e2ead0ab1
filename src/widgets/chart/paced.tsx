import {
  memo,
  startTransition,
  useEffect,
  useRef,
  useState,
  type ComponentType,
  type ReactNode,
} from 'react';

const REDRAW_EVERY_MS = 400;

/**
 * A chart takes far longer to draw than a number, and a feed can bring new results every frame.
 * The first change after a quiet spell shows at once; a stream of them shows a few times a second.
 */
export function paced<Props extends object>(Chart: ComponentType<Props>): ComponentType<Props> {
  const Held = memo((props: Props) => <Chart {...props} />);
  return function Paced(props: Props): ReactNode {
    const [shown, setShown] = useState(props);
    const nextDraw = useRef(0);
    useEffect(() => {
      if (props === shown) return;
      const draw = (): void => {
        // The jitter keeps a board's charts from all drawing in the same frame.
        nextDraw.current = performance.now() + REDRAW_EVERY_MS * (0.75 + Math.random() / 2);
        startTransition(() => setShown(props));
      };
      const wait = nextDraw.current - performance.now();
      if (wait <= 0) return draw();
      const timer = setTimeout(draw, wait);
      return () => clearTimeout(timer);
    }, [props, shown]);
    return <Held {...shown} />;
  };
}
