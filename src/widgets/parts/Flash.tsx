import clsx from 'clsx';
import { useEffect, useState, type ReactNode } from 'react';
import styles from './parts.module.css';

/** A little longer than the theme's flash. */
const REST_MS = 1300;

/**
 * Text that flashes when it changes after a rest. Under a fast feed it flashes only once: endless
 * flashing says nothing, and repaints the page in every frame.
 */
export function Flash({
  className,
  children: text,
}: {
  className?: string;
  children: string;
}): ReactNode {
  const [seen, setSeen] = useState({ text, isChanging: false });
  if (seen.text !== text) setSeen({ text, isChanging: true });
  useEffect(() => {
    if (!seen.isChanging) return;
    const timer = setTimeout(() => setSeen({ ...seen, isChanging: false }), REST_MS);
    return () => clearTimeout(timer);
  }, [seen]);
  return (
    <span className={clsx(styles.flashable, seen.isChanging && 'flash', className)}>{text}</span>
  );
}
