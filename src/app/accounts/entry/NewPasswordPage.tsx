import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Link, Redirect, useLocation } from 'wouter';
import { useNow } from '../../../ui/use-now.ts';
import { userAtom } from '../../state/session.ts';
import { useOfferedWays } from '../identities/offered-ways.ts';
import { PasswordForm } from '../PasswordForm.tsx';
import { endRecovery, recoveryEndsAtom } from '../recovery.ts';
import { EntryPage } from './EntryPage.tsx';
import { nextPage } from './next-page.ts';

/** The end of a recovery. Anyone at a signed-in browser can also come here by its address. */
export function NewPasswordPage(): ReactNode {
  const email = useAtomValue(userAtom)?.email ?? '';
  const isRecovering = useAtomValue(recoveryEndsAtom) > useNow(10_000);
  const [, navigate] = useLocation();
  if (useOfferedWays()?.hasPasswords === false) return <Redirect replace to={nextPage()} />;

  const keep = (
    <Link href={nextPage()} onClick={endRecovery}>
      Keep the one I have
    </Link>
  );
  return (
    <EntryPage title="Choose a new password" description={`For ${email}.`} footer={keep}>
      <PasswordForm
        email={email}
        isRecovering={isRecovering}
        onSaved={() => navigate(nextPage(), { replace: true })}
      />
    </EntryPage>
  );
}
