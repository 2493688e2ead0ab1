import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { useEffect, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Route, Switch } from 'wouter';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { showToast } from '../../ui/toast.ts';
import { Toaster } from '../../ui/Toaster.tsx';
import { accountAtom, followAccount } from '../accounts/account.ts';
import { AccountPage } from '../accounts/entry/AccountPage.tsx';
import { InvitationPage } from '../accounts/entry/InvitationPage.tsx';
import { NewPasswordPage } from '../accounts/entry/NewPasswordPage.tsx';
import { NoWorkspacePage } from '../accounts/entry/NoWorkspacePage.tsx';
import { openReturnLink } from '../accounts/entry/return-link.ts';
import { SignedOutRoutes, ToNextPage } from '../accounts/entry/routes.tsx';
import { watchRecoveries } from '../accounts/recovery.ts';
import { FactorRequiredPage, PassFactorPage } from '../accounts/second-factor/FactorPages.tsx';
import { isRestartingAtom, watchSignOuts } from '../accounts/sign-out.ts';
import { workspaceAtom } from '../accounts/workspace-atoms.ts';
import { preloadLinkedBoard } from '../boards/preload-linked-board.ts';
import { forgetDeletedDatasets } from '../datasets/forget-deleted.ts';
import { client } from '../state/client.ts';
import { owesFactorAtom, userAtom } from '../state/session.ts';
import { Frame } from './Frame.tsx';
import { handBack } from './hand-back.ts';
import { CrashPage } from './ProblemPages.tsx';

/** For what no stream carries. Requests retry by themselves, and nothing old is ever shown. */
const requests = new QueryClient({
  defaultOptions: {
    queries: { retry: false, gcTime: 0, networkMode: 'always', refetchOnWindowFocus: false },
  },
});

client.events.on('refused', handBack);

export async function startApp(): Promise<() => ReactNode> {
  watchRecoveries();
  const linkOutcome = await openReturnLink();
  watchSignOuts();
  preloadLinkedBoard();
  followAccount();
  forgetDeletedDatasets();
  return () => <App linkOutcome={linkOutcome} />;
}

/** Wherever this renders nothing, index.html shows that the app is waiting for the server. */
function App({ linkOutcome }: { linkOutcome?: string }): ReactNode {
  useEffect(() => {
    if (linkOutcome) showToast(linkOutcome, { id: linkOutcome });
  }, [linkOutcome]);
  return (
    <QueryClientProvider client={requests}>
      <ErrorBoundary fallback={(message) => <CrashPage message={message} />}>
        <Routes />
      </ErrorBoundary>
      {createPortal(<Toaster />, document.body)}
    </QueryClientProvider>
  );
}

function Routes(): ReactNode {
  const user = useAtomValue(userAtom);
  const isRestarting = useAtomValue(isRestartingAtom);
  const owesFactor = useAtomValue(owesFactorAtom);
  if (user === undefined || isRestarting) return null;
  if (owesFactor) return <PassFactorPage />;

  return (
    <Switch>
      <Route path="/invite/:token">{({ token }) => <InvitationPage token={token} />}</Route>
      {!user && <Route component={SignedOutRoutes} />}
      <Route path={/^\/(sign-up|sign-in|sign-in\/link|sign-in\/sso)\/?$/} component={ToNextPage} />
      <Route path={/^\/(recover|new-password)\/?$/} component={NewPasswordPage} />
      <Route path="/second-factor" component={FactorRequiredPage} />
      <Route component={OpenWorkspace} />
    </Switch>
  );
}

function OpenWorkspace(): ReactNode {
  const account = useAtomValue(accountAtom);
  const workspace = useAtomValue(workspaceAtom);
  if (account?.workspaces.length !== 0) return workspace && <Frame key={workspace.id} />;
  return (
    <Switch>
      <Route path="/settings/account" component={AccountPage} />
      <Route
        component={account.locked_workspaces.length > 0 ? FactorRequiredPage : NoWorkspacePage}
      />
    </Switch>
  );
}
