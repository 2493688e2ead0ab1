import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './EmptyState.module.css';

interface EmptyStateProps {
  icon?: LucideIcon;
  title: ReactNode;
  /** Buttons for the way forward. */
  action?: ReactNode;
  /** Fills a small box, such as a widget, instead of a page. */
  compact?: boolean;
  className?: string;
  children?: ReactNode;
}

export function EmptyState({
  icon: Icon,
  title,
  action,
  compact,
  className,
  children,
}: EmptyStateProps): ReactNode {
  return (
    <div className={clsx(styles.empty, compact && styles.compact, className)}>
      {Icon && (
        <span className={styles.icon}>
          <Icon aria-hidden />
        </span>
      )}
      <p className={styles.title}>{title}</p>
      {children && <div className={styles.text}>{children}</div>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}
