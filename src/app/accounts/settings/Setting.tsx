import type { ReactNode } from 'react';
import { Stack } from '../../../ui/Stack.tsx';
import styles from './settings.module.css';

interface SettingProps {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}

export function SettingGroup({ title, children }: Omit<SettingProps, 'description'>): ReactNode {
  return (
    <Stack gap={2}>
      <h2>{title}</h2>
      <div className={styles.card}>{children}</div>
    </Stack>
  );
}

export function Setting({ title, description, children }: SettingProps): ReactNode {
  return (
    <div className={styles.setting}>
      <div className={styles.about}>
        <h3>{title}</h3>
        {description && <p className="muted">{description}</p>}
      </div>
      {children}
    </div>
  );
}
