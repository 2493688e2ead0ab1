import clsx from 'clsx';
import { X } from 'lucide-react';
import { useEffect, useId, useRef, type ReactNode } from 'react';
import { IconButton } from './IconButton.tsx';
import styles from './SidePanel.module.css';
import { useReturnFocus } from './use-return-focus.ts';

interface SidePanelProps {
  title: ReactNode;
  onClose: () => void;
  /** Beside the title. */
  actions?: ReactNode;
  footer?: ReactNode;
  className?: string;
  children: ReactNode;
}

/**
 * Not modal: render it as the last child of a flex row, and the page stays usable beside it.
 * On a phone it is a sheet over the lower part of the screen.
 */
export function SidePanel({
  title,
  onClose,
  actions,
  footer,
  className,
  children,
}: SidePanelProps): ReactNode {
  const titleId = useId();
  const box = useRef<HTMLElement>(null);
  useReturnFocus(box);
  useEffect(() => box.current?.focus({ preventScroll: true }), []);

  useEffect(() => {
    const panel = box.current;
    const closeOnEscape = (event: KeyboardEvent): void => {
      if (event.key === 'Escape' && !event.defaultPrevented) onClose();
    };
    panel?.addEventListener('keydown', closeOnEscape);
    return () => panel?.removeEventListener('keydown', closeOnEscape);
  }, [onClose]);

  return (
    <aside
      ref={box}
      tabIndex={-1}
      aria-labelledby={titleId}
      className={clsx(styles.panel, className)}
    >
      <div className={styles.header}>
        <h2 id={titleId} className="truncate">
          {title}
        </h2>
        {actions}
        <IconButton icon={X} label="Close panel" size="sm" onClick={onClose} />
      </div>
      <div className={styles.body}>{children}</div>
      {footer && <div className={styles.footer}>{footer}</div>}
    </aside>
  );
}
