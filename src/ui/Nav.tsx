import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import styles from './Nav.module.css';
import { Row } from './Stack.tsx';

interface NavGroupProps {
  title: string;
  action?: ReactNode;
  children: ReactNode[];
}

export function NavGroup({ title, action, children }: NavGroupProps): ReactNode {
  return (
    <div>
      <Row justify="space-between">
        <h2 className={styles.heading}>{title}</h2>
        {action}
      </Row>
      {children.length > 0 ? children : <p className={styles.none}>None yet</p>}
    </div>
  );
}

interface NavLinkProps {
  href: string;
  icon: LucideIcon;
  name: string;
  children?: ReactNode;
}

export function NavLink({ href, icon: Icon, name, children }: NavLinkProps): ReactNode {
  const [path] = useLocation();
  const isCurrent = path === href || path.startsWith(`${href}/`);
  return (
    <Link href={href} className={styles.link} aria-current={isCurrent ? 'page' : undefined}>
      <Icon aria-hidden />
      <span className="truncate" title={name}>
        {name}
      </span>
      {children}
    </Link>
  );
}
