import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { EntryPage } from './EntryPage.tsx';
import { AccountSettings } from '../settings/AccountSettings.tsx';

/** For someone who is in no workspace, and so has no settings page. */
export function AccountPage(): ReactNode {
  return (
    <EntryPage wide title="Your account" footer={<Link href="/">Back</Link>}>
      <AccountSettings />
    </EntryPage>
  );
}
