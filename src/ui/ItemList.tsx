import type { ReactNode } from 'react';
import styles from './ItemList.module.css';

export function ItemList({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <ul aria-label={label} className={styles.list}>
      {children}
    </ul>
  );
}

interface ItemProps {
  title: string;
  /** Beside the title. */
  badge?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Item({ title, badge, actions, children }: ItemProps): ReactNode {
  return (
    <li aria-label={title} className={styles.item}>
      <div className={styles.head}>
        <div className={styles.title}>
          <h3>{title}</h3>
          {badge}
        </div>
        {actions}
      </div>
      {children}
    </li>
  );
}
