import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { supabase } from '../../backend/supabase.ts';
import { userAtom } from '../../state/session.ts';
import { callAuth } from '../auth-call.ts';
import { IdentitySettings } from '../identities/IdentitySettings.tsx';
import { useOfferedWays } from '../identities/offered-ways.ts';
import { FactorSettings } from '../second-factor/FactorSettings.tsx';
import { signOutEverywhere } from '../sign-out.ts';
import { ownMemberAtom } from '../workspace-atoms.ts';
import { EmailDialog } from './CredentialDialogs.tsx';
import { NameInput } from './NameInput.tsx';
import { Setting, SettingGroup } from './Setting.tsx';

export function AccountSettings(): ReactNode {
  const user = useAtomValue(userAtom);
  const member = useAtomValue(ownMemberAtom);
  const ways = useOfferedWays();
  const [dialog, setDialog] = useState<'email' | 'sign out'>();
  const [savingName, setSavingName] = useState<string>();
  const close = (): void => setDialog(undefined);
  // A member's row is live. Someone in no workspace has only what their session says.
  const me = member ?? { name: String(user?.user_metadata.name ?? ''), email: user?.email ?? '' };

  async function rename(name: string): Promise<void> {
    setSavingName(name);
    await callAuth(() => supabase.auth.updateUser({ data: { name } })).catch(showErrorToast);
    setSavingName(undefined);
  }

  return (
    <>
      <SettingGroup title="Profile">
        <Setting title="Name" description="Shown beside your cursor and your changes.">
          <NameInput
            label="Your name"
            value={savingName ?? me.name}
            onRename={(name) => void rename(name)}
          />
        </Setting>
      </SettingGroup>
      <SettingGroup title="Signing in">
        <Setting title="Email" description={me.email}>
          {ways?.hasPasswords && <Button onClick={() => setDialog('email')}>Change email</Button>}
        </Setting>
        {ways && <IdentitySettings email={me.email} ways={ways} />}
        <Setting title="Devices" description="Lost one, or left yourself signed in somewhere?">
          <Button onClick={() => setDialog('sign out')}>Sign out everywhere…</Button>
        </Setting>
      </SettingGroup>
      <FactorSettings />
      {dialog === 'email' && <EmailDialog email={me.email} onClose={close} />}
      <ConfirmDialog
        open={dialog === 'sign out'}
        title="Sign out on every device?"
        confirmLabel="Sign out everywhere"
        onConfirm={signOutEverywhere}
        onClose={close}
      >
        This browser is signed out now, and the others within an hour. Links and codes that were
        mailed to you stop working. Wall screens carry on.
      </ConfirmDialog>
    </>
  );
}
