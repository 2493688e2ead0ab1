import { useQuery } from '@tanstack/react-query';
import { useAtom } from 'jotai';
import { useEffect, type ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { showErrorToast } from '../../../ui/toast.ts';
import { client } from '../../state/client.ts';
import { useOfferedWays } from '../identities/offered-ways.ts';
import { signInReasonAtom } from '../sign-out.ts';
import { EmailLinkPage, RecoverPage } from './EmailLinkPages.tsx';
import { nextPage, withNext } from './next-page.ts';
import { SignInPage } from './SignInPage.tsx';
import { SignUpPage } from './SignUpPage.tsx';
import { SsoPage } from './SsoPage.tsx';

export function SignedOutRoutes(): ReactNode {
  const ways = useOfferedWays();
  return (
    <Switch>
      <Route path="/sign-up">
        <SignUpPage />
      </Route>
      <Route path="/sign-in" component={SignInPage} />
      <Route path="/sign-in/sso" component={SsoPage} />
      {ways?.hasPasswords === false && (
        <Route path={/^\/(sign-in\/link|recover)\/?$/}>
          {() => <Redirect replace to={withNext('/sign-in')} />}
        </Route>
      )}
      <Route path="/sign-in/link" component={EmailLinkPage} />
      <Route path="/recover" component={RecoverPage} />
      <Route path="/new-password">{() => <Redirect replace to={withNext('/recover')} />}</Route>
      <Route path="/" component={FrontDoor} />
      <Route component={ToSignIn} />
    </Switch>
  );
}

function FrontDoor(): ReactNode {
  const { data: isNew, error } = useQuery({
    queryKey: ['is new'],
    queryFn: ({ signal }) => client.request('is_new_installation', {}, { signal }),
  });
  if (isNew === undefined && !error) return null;
  return <Redirect replace to={isNew ? '/sign-up' : '/sign-in'} />;
}

function ToSignIn(): ReactNode {
  const { pathname, search, hash } = location;
  return <Redirect replace to={withNext('/sign-in', pathname + search + hash)} />;
}

/** For someone who is signed in, and so has no use for the page that they are on. */
export function ToNextPage(): ReactNode {
  const [linkProblem, setLinkProblem] = useAtom(signInReasonAtom);
  useEffect(() => {
    if (linkProblem) showErrorToast(linkProblem, { id: linkProblem });
    setLinkProblem(undefined);
  }, [linkProblem, setLinkProblem]);
  return <Redirect replace to={nextPage()} />;
}
