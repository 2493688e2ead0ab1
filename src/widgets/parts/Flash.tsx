import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import styles from './parts.module.css';

/** Text that flashes when it changes. A flash runs to its end, so a fast feed does not flicker. */
export function Flash({
  className,
  children: text,
}: {
  className?: string;
  children: string;
}): ReactNode {
  const [seen, setSeen] = useState({ text, flashing: false });
  if (seen.text !== text) setSeen({ text, flashing: true });
  return (
    <span
      className={clsx(styles.flashable, seen.flashing && 'flash', className)}
      onAnimationEnd={() => setSeen({ text, flashing: false })}
    >
      {text}
    </span>
  );
}
