import { useAtomValue } from 'jotai';
import { FolderOpen, House, Settings, Table2, Tv } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../model/format.ts';
import { NavGroup, NavLink } from '../../ui/Nav.tsx';
import { InviteButton } from '../accounts/settings/InviteButton.tsx';
import { BoardNav } from '../boards/BoardNav.tsx';
import { InboxButton } from '../messages/Inbox.tsx';
import { AccountMenu } from './AccountMenu.tsx';
import { ConnectionStatus } from './ConnectionStatus.tsx';
import { datasetListAtom } from './dataset-list.ts';
import { PeopleOnline } from './PeopleOnline.tsx';
import styles from './Sidebar.module.css';
import { WorkspaceMenu } from './WorkspaceMenu.tsx';

export function Sidebar({ isInDrawer = false }: { isInDrawer?: boolean }): ReactNode {
  return (
    <aside aria-label="Sidebar" className={styles.sidebar}>
      <div className={styles.top}>
        <WorkspaceMenu />
        {!isInDrawer && <InboxButton />}
      </div>
      <nav aria-label="Workspace" className={styles.nav}>
        <div>
          <NavLink href="/" icon={House} name="Home" />
          <NavLink href="/files" icon={FolderOpen} name="Files" />
          <NavLink href="/screens" icon={Tv} name="Screens" />
          <NavLink href="/settings" icon={Settings} name="Settings" />
        </div>
        <BoardNav />
        <DatasetNav />
      </nav>
      <div className={styles.footer}>
        <div className={styles.people}>
          <ConnectionStatus />
          <PeopleOnline />
        </div>
        <InviteButton />
        <AccountMenu />
      </div>
    </aside>
  );
}

function DatasetNav(): ReactNode {
  const datasets = useAtomValue(datasetListAtom);
  return (
    <NavGroup title="Datasets">
      {datasets.map(({ id, name, row_count }) => (
        <NavLink key={id} href={`/datasets/${id}`} icon={Table2} name={name}>
          <data value={row_count} className={styles.count}>
            {formatNumber(row_count, { style: 'plain', compact: true })}
            <span className="visually-hidden"> {row_count === 1 ? 'row' : 'rows'}</span>
          </data>
        </NavLink>
      ))}
    </NavGroup>
  );
}
