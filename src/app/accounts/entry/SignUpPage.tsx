import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { Notice } from '../../../ui/Notice.tsx';
import { supabase } from '../../backend/supabase.ts';
import { browserTimeZone } from '../account.ts';
import { callAuth, messageOfCode } from '../auth-call.ts';
import { EmailField, Form, InputField, NewPasswordField, type Entered } from '../Form.tsx';
import { useOfferedWays } from '../identities/offered-ways.ts';
import { ConfirmEmail } from './ConfirmEmail.tsx';
import { EntryPage } from './EntryPage.tsx';
import { nextPage, returnAddress, withNext } from './next-page.ts';
import { OtherWays } from './OtherWays.tsx';
import { setPasswordOnceConfirmed } from './own-password.ts';

interface SignUpPageProps {
  title?: string;
  description?: string;
  next?: string;
}

export function SignUpPage({
  title = 'Create your account',
  description = 'Drop a spreadsheet, get a live board, put it on the wall.',
  next = nextPage(),
}: SignUpPageProps): ReactNode {
  const [unconfirmed, setUnconfirmed] = useState<string>();
  const ways = useOfferedWays();
  if (!ways) return null;

  async function signUp(entered: Entered, signal: AbortSignal): Promise<void> {
    const email = entered('email');
    const options = {
      data: { name: entered('name').trim(), time_zone: browserTimeZone() },
      emailRedirectTo: returnAddress('/sign-in', next),
    };
    const { data } = await callAuth(
      () => supabase.auth.signUp({ email, password: entered('password'), options }),
      signal,
    );
    if (data.session) return;
    if (data.user) setPasswordOnceConfirmed(data.user, entered('password'));
    setUnconfirmed(email);
  }

  const footer = (
    <>
      Already have an account? <Link href={withNext('/sign-in', next)}>Sign in</Link>
    </>
  );
  if (unconfirmed) {
    return (
      <EntryPage title="Confirm your address" footer={footer}>
        <ConfirmEmail email={unconfirmed} next={next} />
      </EntryPage>
    );
  }
  if (!ways.hasPasswords || !ways.isSignUpOpen) {
    const hasCompany = ways.providers.some(({ isCompany }) => isCompany);
    return (
      <EntryPage title={title} description={description} footer={ways.hasPasswords && footer}>
        {!ways.isSignUpOpen && !hasCompany && <Notice>{messageOfCode('signup_disabled')}</Notice>}
        <OtherWays isAlone ways={ways} next={next} />
        {hasCompany && ways.hasPasswords && (
          <p className="muted">No company sign-in? Ask whoever runs this server for an account.</p>
        )}
      </EntryPage>
    );
  }
  return (
    <EntryPage title={title} description={description} footer={footer}>
      <Form submitLabel="Create account" onSubmit={signUp}>
        <InputField
          label="Name (optional)"
          name="name"
          autoComplete="name"
          maxLength={100}
          required={false}
        />
        <EmailField />
        <NewPasswordField label="Password" />
      </Form>
      <OtherWays ways={ways} next={next} />
    </EntryPage>
  );
}
