import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { showToast } from '../../../ui/toast.ts';
import { supabase } from '../../backend/supabase.ts';
import { userAtom } from '../../state/session.ts';
import { callAuth } from '../auth-call.ts';
import { Form, NewPasswordField, type Entered } from '../Form.tsx';
import { EntryPage } from './EntryPage.tsx';
import { nextPage } from './next-page.ts';

/** The end of a recovery, whose link or code has signed the person in. */
export function NewPasswordPage(): ReactNode {
  const email = useAtomValue(userAtom)?.email;
  const [, navigate] = useLocation();

  async function save(entered: Entered, signal: AbortSignal): Promise<void> {
    await callAuth(() => supabase.auth.updateUser({ password: entered('password') }), signal);
    showToast('Your password is changed.');
    navigate(nextPage(), { replace: true });
  }

  return (
    <EntryPage
      title="Choose a new password"
      description={`For ${email}.`}
      footer={<Link href={nextPage()}>Keep the one I have</Link>}
    >
      <Form submitLabel="Save password" onSubmit={save}>
        <NewPasswordField />
      </Form>
    </EntryPage>
  );
}
