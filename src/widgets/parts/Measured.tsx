import clsx from 'clsx';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import styles from './parts.module.css';

const PROBE_EMS = 10;

/** In pixels. Whatever is drawn in pixels is a multiple of `em`, so font size scales it all. */
export interface Box {
  width: number;
  height: number;
  em: number;
}

/** Takes the free space and draws its children once it knows how much that is. */
export function Measured({
  className,
  children,
}: {
  className?: string;
  children: (box: Box) => ReactNode;
}): ReactNode {
  const outer = useRef<HTMLDivElement>(null);
  const probe = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState<Box>();

  useLayoutEffect(() => {
    const [element, ruler] = [outer.current, probe.current];
    if (!element || !ruler) return;
    const measure = (): void => {
      const { clientWidth: width, clientHeight: height } = element;
      const em = ruler.clientWidth / PROBE_EMS;
      if (width === 0 || height === 0) return;
      setBox((old) =>
        old?.width === width && old.height === height && old.em === em
          ? old
          : { width, height, em },
      );
    };
    measure();
    // The probe resizes when the font size changes, which the box itself may not.
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    observer.observe(ruler);
    return () => observer.disconnect();
  }, []);

  return (
    <div ref={outer} className={clsx(styles.measured, className)}>
      <div ref={probe} className={styles.probe} />
      <div className={styles.content}>{box && children(box)}</div>
    </div>
  );
}
