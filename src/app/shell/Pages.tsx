import { useAtomValue } from 'jotai';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { accountAtom, openWorkspaceOf } from '../accounts/account.ts';
import { BoardPage } from '../boards/BoardPage.tsx';
import styles from './Frame.module.css';
import { HomePage } from './HomePage.tsx';
import { InKnownZone } from './InKnownZone.tsx';
import { placeNameAtom } from './places.ts';
import { CrashPage, NotFoundPage } from './ProblemPages.tsx';

// A visit starts at home or on a board, so only the other pages are fetched on demand.
const DatasetPage = lazy(async () => ({
  default: (await import('./dataset-page/DatasetPage.tsx')).DatasetPage,
}));
const FilesPage = lazy(async () => ({
  default: (await import('../files/FilesPage.tsx')).FilesPage,
}));
const ScreensPage = lazy(async () => ({
  default: (await import('../screens/ScreensPage.tsx')).ScreensPage,
}));
const SettingsPage = lazy(async () => ({
  default: (await import('../accounts/settings/SettingsPage.tsx')).SettingsPage,
}));

const loading = (
  <div className={styles.centred}>
    <Spinner label="Loading the page" />
  </div>
);

/** Anything but an id is no address at all: the database would refuse to look for it. */
function placePath(view: InItsWorkspaceProps['view']): RegExp {
  return new RegExp(`^/${view}/(?<id>[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12})/?$`, 'i');
}

export function Pages(): ReactNode {
  const [path] = useLocation();
  return (
    <ErrorBoundary resetKey={path} fallback={(message) => <CrashPage message={message} />}>
      <Suspense fallback={loading}>
        <Switch>
          <Route path="/" component={HomePage} />
          <Route path={placePath('boards')}>
            {({ id = '' }) => (
              <InItsWorkspace key={id} view="boards" id={id}>
                <BoardPage id={id} />
              </InItsWorkspace>
            )}
          </Route>
          <Route path={placePath('datasets')}>
            {({ id = '' }) => (
              <InItsWorkspace key={id} view="datasets" id={id}>
                <DatasetPage id={id} />
              </InItsWorkspace>
            )}
          </Route>
          <Route path="/files" component={FilesPage} />
          <Route path="/screens">
            <InKnownZone>
              <ScreensPage />
            </InKnownZone>
          </Route>
          <Route path="/settings/:tab?">{({ tab }) => <SettingsPage tab={tab} />}</Route>
          <Route component={NotFoundPage} />
        </Switch>
      </Suspense>
    </ErrorBoundary>
  );
}

interface InItsWorkspaceProps {
  view: 'boards' | 'datasets';
  id: string;
  children: ReactNode;
}

/** A link may lead into another of the person's workspaces, which is then opened first. */
function InItsWorkspace({ view, id, children }: InItsWorkspaceProps): ReactNode {
  const isHere = useAtomValue(placeNameAtom(`/${view}/${id}`)) !== undefined;
  const hasOthers = useAtomValue(accountAtom)?.workspaces.length !== 1;
  const [isSearching, setSearching] = useState(!isHere && hasOthers);

  useEffect(() => {
    if (!isSearching) return;
    const left = new AbortController();
    void openWorkspaceOf(view, id, left.signal).then(() => {
      if (!left.signal.aborted) setSearching(false);
    });
    return () => left.abort();
  }, [isSearching, view, id]);

  return isSearching ? loading : <InKnownZone>{children}</InKnownZone>;
}
