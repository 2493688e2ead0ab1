import clsx from 'clsx';
import type { ReactNode } from 'react';
import styles from './PageHeader.module.css';

interface PageHeaderProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  className?: string;
}

export function PageHeader({ title, description, actions, className }: PageHeaderProps): ReactNode {
  return (
    <header className={clsx(styles.header, className)}>
      <div className={styles.text}>
        <h1>{title}</h1>
        {description && <div className="muted">{description}</div>}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </header>
  );
}
