import { useAtomValue } from 'jotai';
import { useEffect, type ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { Toaster } from '../../ui/Toaster.tsx';
import { workspaceAtom, workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { BoardPage } from '../boards/BoardPage.tsx';
import { DatasetPage } from '../datasets/DatasetPage.tsx';
import { FilesPage } from '../files/FilesPage.tsx';
import { ImportLayer } from '../imports/ImportLayer.tsx';
import { supabase } from '../live/backend.ts';
import { userIdAtom } from '../live/session.ts';
import { store } from '../live/store.ts';
import { ScreensPage } from '../screens/ScreensPage.tsx';

export function App(): ReactNode {
  const userId = useAtomValue(userIdAtom);
  const workspace = useAtomValue(workspaceAtom);
  useEffect(() => {
    if (!userId) return;
    void supabase
      .from('workspaces')
      .select('id')
      .then(({ data }) => store.set(workspaceIdAtom, data?.[0]?.id ?? ''));
  }, [userId]);
  if (!workspace) return null;

  return (
    <ImportLayer>
      <Switch>
        <Route path="/boards/:id">{({ id }) => <BoardPage key={id} id={id} />}</Route>
        <Route path="/datasets/:id">{({ id }) => <DatasetPage key={id} id={id} />}</Route>
        <Route path="/files" component={FilesPage} />
        <Route path="/screens" component={ScreensPage} />
      </Switch>
      <Toaster />
    </ImportLayer>
  );
}
