import { useAtomValue } from 'jotai';
import { selectAtom } from 'jotai/utils';
import { useEffect, useSyncExternalStore, type MouseEvent, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { PageTitle } from '../../ui/PageTitle.tsx';
import { liveWorkspaceAtom, workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { ImportLayer } from '../imports/ImportLayer.tsx';
import { useRoom } from '../presence/use-room.ts';
import { PresentationBar } from '../presenting/PresentationBar.tsx';
import styles from './Frame.module.css';
import { Pages } from './Pages.tsx';
import { PhoneBar } from './PhoneBar.tsx';
import { placeNameAtom, places } from './places.ts';
import { Sidebar } from './Sidebar.tsx';

/** Leaves the address alone, as its fragment may hold a board's filters. */
function skipToPage(event: MouseEvent): void {
  event.preventDefault();
  document.getElementById('page')?.focus();
}

const phone = matchMedia('(max-width: 760px)');
const topicAtom = selectAtom(liveWorkspaceAtom, (live) => live?.topic);

function onPhoneChange(listener: () => void): () => void {
  phone.addEventListener('change', listener);
  return () => phone.removeEventListener('change', listener);
}

/** What surrounds every page of the open workspace. */
export function Frame(): ReactNode {
  const workspaceId = useAtomValue(workspaceIdAtom);
  const isPhone = useSyncExternalStore(onPhoneChange, () => phone.matches);
  const [path] = useLocation();
  const title = useAtomValue(placeNameAtom(path));

  useRoom(workspaceId, useAtomValue(topicAtom));
  useEffect(() => places.share(workspaceId, path), [workspaceId, path]);

  return (
    <ImportLayer>
      {title && <PageTitle>{title}</PageTitle>}
      <div className={styles.frame} data-phone={isPhone || undefined}>
        <a href="#page" className={styles.skip} onClick={skipToPage}>
          Skip to the page
        </a>
        {isPhone ? <PhoneBar /> : <Sidebar />}
        <main id="page" tabIndex={-1} className={styles.page}>
          <PresentationBar />
          <Pages />
        </main>
      </div>
    </ImportLayer>
  );
}
