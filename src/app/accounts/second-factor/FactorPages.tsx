import { useAtomValue, useSetAtom } from 'jotai';
import type { ReactNode } from 'react';
import { Link, Redirect } from 'wouter';
import { accountAtom } from '../account.ts';
import { isProblem, messageOfCode } from '../auth-call.ts';
import { EntryPage } from '../entry/EntryPage.tsx';
import { nextPage } from '../entry/next-page.ts';
import { SignedInAs } from '../entry/SignedInAs.tsx';
import { Form, type Entered } from '../Form.tsx';
import { renewOrForgetLogin, signInReasonAtom } from '../sign-out.ts';
import { usePresentUser } from '../use-present-user.ts';
import { FactorFields } from './FactorFields.tsx';
import { factorsOf, passFactor } from './factors.ts';
import { NewFactorForm } from './NewFactorForm.tsx';

/** Stands in for whichever page the address names, so that a link carries on afterwards. */
export function PassFactorPage(): ReactNode {
  const factors = factorsOf(usePresentUser());
  const setReason = useSetAtom(signInReasonAtom);

  async function pass(entered: Entered, signal: AbortSignal): Promise<void> {
    try {
      await passFactor(entered, signal);
    } catch (error) {
      // A reset ends the session of someone who is waiting here for it.
      if (!isProblem(error, 'session_not_found')) throw error;
      await renewOrForgetLogin();
      setReason(messageOfCode('session_not_found'));
    }
  }

  return (
    <EntryPage
      title="Enter your code"
      description="Your authenticator app shows six digits for this account."
      footer={<SignedInAs />}
    >
      <Form submitLabel="Continue" onSubmit={pass}>
        <FactorFields takesFocus factors={factors} />
      </Form>
      <p className="muted">Lost it, and have no spare? Whoever runs this server can reset it.</p>
    </EntryPage>
  );
}

export function FactorRequiredPage(): ReactNode {
  const account = useAtomValue(accountAtom);
  if (!account) return null;
  const names = account.locked_workspaces.map(({ name }) => `“${name}”`);
  if (names.length === 0) return <Redirect replace to={nextPage()} />;

  const onward =
    account.workspaces.length > 0 ? (
      <Link href="/">Not now</Link>
    ) : (
      <Link href="/settings/account">Your account</Link>
    );
  return (
    <EntryPage
      title="Set up a second factor"
      description={`To open ${new Intl.ListFormat('en').format(names)}, you need an authenticator app, whose code you then give each time you sign in.`}
      footer={
        <>
          <SignedInAs /> · {onward}
        </>
      }
    >
      <NewFactorForm />
    </EntryPage>
  );
}
