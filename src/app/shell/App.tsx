import { useAtomValue } from 'jotai';
import { type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Route, Switch } from 'wouter';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { Toaster } from '../../ui/Toaster.tsx';
import { accountAtom, followAccount } from '../accounts/account.ts';
import { InvitationPage } from '../accounts/entry/InvitationPage.tsx';
import { NewPasswordPage } from '../accounts/entry/NewPasswordPage.tsx';
import { NoWorkspacePage } from '../accounts/entry/NoWorkspacePage.tsx';
import { openReturnLink } from '../accounts/entry/return-link.ts';
import { SignedOutRoutes, ToNextPage } from '../accounts/entry/routes.tsx';
import { isRestartingAtom, watchSignOuts } from '../accounts/sign-out.ts';
import { workspaceAtom } from '../accounts/workspace-atoms.ts';
import { startOnLinkedBoard } from '../boards/head-start.ts';
import { userAtom } from '../live/session.ts';
import { Frame } from './Frame.tsx';
import { CrashPage } from './ProblemPages.tsx';

await openReturnLink();
watchSignOuts();
startOnLinkedBoard();
followAccount();

/** Wherever this renders nothing, index.html shows that the app is waiting for the server. */
export function App(): ReactNode {
  return (
    <>
      <ErrorBoundary fallback={(message) => <CrashPage message={message} />}>
        <Routes />
      </ErrorBoundary>
      {createPortal(<Toaster />, document.body)}
    </>
  );
}

function Routes(): ReactNode {
  const user = useAtomValue(userAtom);
  const isRestarting = useAtomValue(isRestartingAtom);
  if (user === undefined || isRestarting) return null;

  return (
    <Switch>
      <Route path="/invite/:token">{({ token }) => <InvitationPage token={token} />}</Route>
      {!user && <Route component={SignedOutRoutes} />}
      <Route path={/^\/(sign-up|sign-in|sign-in\/link)\/?$/} component={ToNextPage} />
      <Route path={/^\/(recover|new-password)\/?$/} component={NewPasswordPage} />
      <Route component={OpenWorkspace} />
    </Switch>
  );
}

function OpenWorkspace(): ReactNode {
  const account = useAtomValue(accountAtom);
  const workspace = useAtomValue(workspaceAtom);
  if (account?.workspaces.length === 0) return <NoWorkspacePage />;
  return workspace && <Frame key={workspace.id} />;
}
