import { useAtomValue, useSetAtom } from 'jotai';
import { FolderOpen, FolderPlus, Search, SearchX, Upload } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Link, useSearchParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { StoredFile } from '../../model/file.ts';
import { formatBytes, formatCount } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Select } from '../../ui/Select.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { showToast } from '../../ui/toast.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { store } from '../state/store.ts';
import { chooseFiles } from './file-input.ts';
import { FileDialogs, type Task } from './FileDialogs.tsx';
import { folderAddress } from './FileRows.tsx';
import styles from './Files.module.css';
import { FileTable } from './FileTable.tsx';
import {
  allFolders,
  byName,
  joinPath,
  nameOf,
  parentOf,
  pathsTo,
  searchFiles,
  whereFolderWent,
} from './folders.ts';
import { filesAtom, openFolderAtom } from './library-atoms.ts';

const ORDERS = [
  { value: 'name', label: 'By name' },
  { value: 'newest', label: 'Newest first' },
  { value: 'largest', label: 'Largest first' },
] as const;
type Order = (typeof ORDERS)[number]['value'];

const COMPARE: Record<Order, (a: StoredFile, b: StoredFile) => number> = {
  name: byName,
  newest: (a, b) => Date.parse(b.created_at) - Date.parse(a.created_at),
  largest: (a, b) => b.size - a.size,
};

/** Stays in a folder that someone renames or moves. Returns a function that stops doing so. */
function followFolder(path: string): () => void {
  let before = store.get(filesAtom);
  return store.sub(filesAtom, () => {
    const to = whereFolderWent(path, before, store.get(filesAtom));
    before = store.get(filesAtom);
    if (to === undefined) return;
    showToast(`The folder ${path} is now ${to}.`);
    navigate(folderAddress(to), { replace: true });
  });
}

export function FilesPage(): ReactNode {
  const all = [...useAtomValue(filesAtom).values()];
  const canEdit = useAtomValue(canEditAtom);
  const path = joinPath(useSearchParams()[0].get('folder') ?? '');
  const [search, setSearch] = useState('');
  const [order, setOrder] = useState<Order>('name');
  const [task, setTask] = useState<Task>();
  const setOpenFolder = useSetAtom(openFolderAtom);
  useEffect(() => setOpenFolder(path), [path, setOpenFolder]);
  useEffect(() => followFolder(path), [path]);

  const isSearching = search.trim() !== '';
  const folders = isSearching ? [] : allFolders(all).filter((it) => parentOf(it.path) === path);
  const files = isSearching ? searchFiles(all, search) : all.filter((it) => it.folder === path);
  const size = all.reduce((sum, file) => sum + file.size, 0);

  function openNewFolder(name: string): void {
    setSearch('');
    navigate(folderAddress(joinPath(path, name)));
  }

  const actions = canEdit && (
    <>
      <Button
        icon={FolderPlus}
        onClick={() => setTask({ kind: 'new-folder', open: openNewFolder })}
      >
        New folder
      </Button>
      <Button variant="primary" icon={Upload} onClick={() => chooseFiles()}>
        Upload
      </Button>
    </>
  );

  return (
    <div className={styles.page}>
      <PageHeader
        title="Files"
        description={all.length > 0 && `${formatCount(all.length, 'file')} · ${formatBytes(size)}`}
        actions={actions}
      />
      <div className={styles.toolbar}>
        {isSearching ? <p>{formatCount(files.length, 'result')}</p> : <Breadcrumbs path={path} />}
        <TextInput
          type="search"
          icon={Search}
          aria-label="Search files"
          placeholder="Search all folders"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Select aria-label="Order" value={order} options={ORDERS} onChange={setOrder} />
      </div>
      {folders.length + files.length > 0 ? (
        <FileTable
          key={path}
          folders={folders}
          files={files.sort(COMPARE[order])}
          showsFolders={isSearching}
          onTask={setTask}
        />
      ) : (
        <Nothing search={search.trim()} path={path} />
      )}
      {task && <FileDialogs task={task} onClose={() => setTask(undefined)} />}
    </div>
  );
}

function Breadcrumbs({ path }: { path: string }): ReactNode {
  return (
    <nav aria-label="Folder" className={styles.breadcrumbs}>
      {['', ...pathsTo(path)].map((step) => (
        <Link key={step} href={folderAddress(step)} aria-current={step === path && 'page'}>
          <bdi>{nameOf(step) || 'All files'}</bdi>
        </Link>
      ))}
    </nav>
  );
}

function Nothing({ search, path }: { search: string; path: string }): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  if (search) return <EmptyState icon={SearchX} title={`No file matches “${search}”`} />;
  const advice = path
    ? 'Drop files here. The folder is kept once it holds one.'
    : 'Drop pictures, PDFs or anything else here. The original of each imported file is kept here too.';
  return (
    <EmptyState icon={FolderOpen} title={path ? 'This folder is empty' : 'No files yet'}>
      {canEdit ? advice : 'Files that editors upload appear here.'}
    </EmptyState>
  );
}
