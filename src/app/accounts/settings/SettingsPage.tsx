import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { PageHeader } from '../../../ui/PageHeader.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { Tabs } from '../../../ui/Tabs.tsx';
import { AlertSettings } from '../../alerts/AlertSettings.tsx';
import { SharingSettings } from '../../sharing/SharingSettings.tsx';
import { AccountSettings } from './AccountSettings.tsx';
import { MemberSettings } from './MemberSettings.tsx';
import styles from './settings.module.css';
import { WorkspaceSettings } from './WorkspaceSettings.tsx';

const TABS = [
  { value: 'workspace', label: 'Workspace', Content: WorkspaceSettings },
  { value: 'members', label: 'Members', Content: MemberSettings },
  { value: 'sharing', label: 'Sharing', Content: SharingSettings },
  { value: 'alerts', label: 'Alerts', Content: AlertSettings },
  { value: 'account', label: 'Your account', Content: AccountSettings },
] as const;

export function SettingsPage({ tab }: { tab?: string }): ReactNode {
  const [, navigate] = useLocation();
  const { value, Content } = TABS.find((it) => it.value === tab) ?? TABS[0];
  return (
    <Stack className={styles.page}>
      <PageHeader title="Settings" />
      <Tabs
        label="Settings"
        value={value}
        tabs={TABS}
        onChange={(to) => navigate(`/settings/${to}`)}
      >
        <Stack gap={5} className={styles.tab}>
          <Content />
        </Stack>
      </Tabs>
    </Stack>
  );
}
