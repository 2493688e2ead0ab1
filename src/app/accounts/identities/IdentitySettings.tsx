import type { UserIdentity } from '@supabase/supabase-js';
import { useState, type ReactNode } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { supabase } from '../../backend/supabase.ts';
import { callAuth, isProblem } from '../auth-call.ts';
import { returnAddress, withNext } from '../entry/next-page.ts';
import { PasswordDialog } from '../settings/CredentialDialogs.tsx';
import { Setting } from '../settings/Setting.tsx';
import { signOut } from '../sign-out.ts';
import { usePresentUser } from '../use-present-user.ts';
import { isOffered, nameOfProvider, type OfferedWays, type Provider } from './offered-ways.ts';

const THIS_PAGE = '/settings/account';

function addressOf(identity: UserIdentity): string | undefined {
  return identity.identity_data?.email as string | undefined;
}

async function link({ id: provider, scopes }: Provider): Promise<void> {
  const options = { scopes, redirectTo: returnAddress('/sign-in', THIS_PAGE) };
  await callAuth(() => supabase.auth.linkIdentity({ provider, options }));
}

async function unlink(identity: UserIdentity, signal: AbortSignal): Promise<void> {
  // It may be gone already, by another tab or by an attempt whose answer was lost.
  await callAuth(() => supabase.auth.unlinkIdentity(identity), signal).catch((error: unknown) => {
    if (!isProblem(error, 'identity_not_found')) throw error;
  });
  await callAuth(() => supabase.auth.signOut({ scope: 'others' }));
  await callAuth(() => supabase.auth.refreshSession());
}

/** A row for the password, for each provider that is linked, and for each that could be. */
export function IdentitySettings({ email, ways }: { email: string; ways: OfferedWays }): ReactNode {
  const identities = usePresentUser()?.identities ?? [];
  const [unwanted, setUnwanted] = useState<UserIdentity>();
  const [isChangingPassword, setChangingPassword] = useState(false);
  const [isStale, setStale] = useState(false);

  const byEmail = identities.find(({ provider }) => provider === 'email');
  const othersThan = (identity: UserIdentity): UserIdentity[] =>
    identities.filter(({ identity_id }) => identity_id !== identity.identity_id);
  const isLast = (identity: UserIdentity): boolean =>
    !othersThan(identity).some(({ provider }) => isOffered(provider, ways));

  function addressChange(identity: UserIdentity): string | undefined {
    const addresses = othersThan(identity)
      .filter((it) => it.provider === 'email' || it.identity_data?.email_verified === true)
      .map(addressOf);
    const isChanged = addresses.length > 0 && !addresses.includes(email);
    return isChanged ? ` Your address changes to ${addresses[0]}.` : undefined;
  }

  function askIfStale(error: unknown): void {
    if (!isProblem(error, 'reauthentication_needed')) throw error;
    setStale(true);
  }

  function linkedRow(identity: UserIdentity): ReactNode {
    const name = nameOfProvider(identity.provider, ways);
    const address = addressOf(identity);
    const notes = [
      address ? `Linked as ${address}.` : 'Linked.',
      !isOffered(identity.provider, ways) && 'This server no longer offers it.',
      isLast(identity) && 'It stays, as your last way to sign in.',
    ];
    return (
      <Setting
        key={identity.identity_id}
        title={name}
        description={notes.filter(Boolean).join(' ')}
      >
        <Button
          aria-label={`Unlink ${name}`}
          disabled={isLast(identity)}
          onClick={() => setUnwanted(identity)}
        >
          Unlink…
        </Button>
      </Setting>
    );
  }

  return (
    <>
      {ways.hasPasswords && (
        <Setting
          title="Password"
          description={`${byEmail ? 'Changing it' : 'Setting one'} signs your other devices out.`}
        >
          {byEmail && ways.canRemovePassword && !isLast(byEmail) && (
            <Button aria-label="Remove password" onClick={() => setUnwanted(byEmail)}>
              Remove…
            </Button>
          )}
          <Button onClick={() => setChangingPassword(true)}>
            {byEmail ? 'Change password' : 'Set a password'}
          </Button>
        </Setting>
      )}
      {identities.filter((it) => it !== byEmail).map(linkedRow)}
      {ways.providers
        .filter(({ id }) => !identities.some(({ provider }) => provider === id))
        .map((provider) => (
          <Setting key={provider.id} title={provider.name} description="Not linked.">
            <Button
              aria-label={`Link ${provider.name}`}
              onClick={() => void link(provider).catch(askIfStale).catch(showErrorToast)}
            >
              Link
            </Button>
          </Setting>
        ))}
      {isChangingPassword && (
        <PasswordDialog
          email={email}
          isFirst={!byEmail}
          onClose={() => setChangingPassword(false)}
        />
      )}
      {unwanted && (
        <ConfirmDialog
          danger
          title={
            unwanted.provider === 'email'
              ? 'Remove your password?'
              : `Unlink ${nameOfProvider(unwanted.provider, ways)}?`
          }
          confirmLabel={unwanted.provider === 'email' ? 'Remove' : 'Unlink'}
          onConfirm={(signal) => unlink(unwanted, signal).catch(askIfStale)}
          onClose={() => setUnwanted(undefined)}
        >
          Your other devices are signed out.
          {unwanted.provider === 'email' && ' An emailed link still signs you in.'}
          {addressChange(unwanted)}
        </ConfirmDialog>
      )}
      <ConfirmDialog
        open={isStale}
        title="Sign in again first"
        confirmLabel="Sign in again"
        onConfirm={() => signOut({ thenTo: withNext('/sign-in', THIS_PAGE) })}
        onClose={() => setStale(false)}
      >
        Nothing has changed. Ways of signing in can be changed only in the 15 minutes after you sign
        in, so that nobody else can do it at your browser.
      </ConfirmDialog>
    </>
  );
}
