import { Mail } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { Button } from '../../../ui/Button.tsx';
import { supabase } from '../../backend/supabase.ts';
import { callAuth, isProblem } from '../auth-call.ts';
import { EmailField, Form, PasswordField, type Entered } from '../Form.tsx';
import { useOfferedWays } from '../identities/offered-ways.ts';
import { ConfirmEmail } from './ConfirmEmail.tsx';
import { EntryPage } from './EntryPage.tsx';
import { nextPage, withNext } from './next-page.ts';
import { OtherWays } from './OtherWays.tsx';

export function SignInPage(): ReactNode {
  const [unconfirmed, setUnconfirmed] = useState<string>();
  const ways = useOfferedWays();
  if (!ways) return null;

  async function signIn(entered: Entered, signal: AbortSignal): Promise<void> {
    const credentials = { email: entered('email'), password: entered('password') };
    try {
      await callAuth(() => supabase.auth.signInWithPassword(credentials), signal);
    } catch (error) {
      if (!isProblem(error, 'email_not_confirmed')) throw error;
      setUnconfirmed(credentials.email);
    }
  }

  const footer = ways.hasPasswords && ways.isSignUpOpen && (
    <>
      New here? <Link href={withNext('/sign-up')}>Create an account</Link>
    </>
  );
  if (unconfirmed) {
    return (
      <EntryPage title="Confirm your address" footer={footer}>
        <ConfirmEmail email={unconfirmed} next={nextPage()} />
      </EntryPage>
    );
  }
  if (!ways.hasPasswords) {
    return (
      <EntryPage title="Sign in">
        <OtherWays isAlone ways={ways} next={nextPage()} />
      </EntryPage>
    );
  }
  return (
    <EntryPage title="Welcome back" footer={footer}>
      <Form submitLabel="Sign in" onSubmit={signIn}>
        <EmailField />
        <PasswordField hint={<Link href={withNext('/recover')}>Forgot your password?</Link>} />
      </Form>
      <OtherWays ways={ways} next={nextPage()}>
        <Button asChild icon={Mail}>
          <Link href={withNext('/sign-in/link')}>Get a link or code instead</Link>
        </Button>
      </OtherWays>
    </EntryPage>
  );
}
