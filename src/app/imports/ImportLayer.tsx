import { useAtom, useAtomValue, useSetAtom } from 'jotai';
import { FileUp } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { useDropzone } from 'react-dropzone';
import { useLocation, useRoute } from 'wouter';
import { showToast } from '../../ui/toast.ts';
import { canEditAtom, workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { shareFileInput, takeAsker } from '../files/file-input.ts';
import { openFolderAtom } from '../files/library-atoms.ts';
import { TransferTray } from '../files/TransferTray.tsx';
import { describeFiles, uploadFiles } from '../files/upload.ts';
import { LinkDialog, linkRequestAtom } from '../sources/LinkDialog.tsx';
import { store } from '../state/store.ts';
import { dropReviews, isDataFile, mayAddFiles, receiveFiles, reviewAtom } from './arrivals.ts';
import styles from './ImportLayer.module.css';
import { PreviewDialog } from './preview/PreviewDialog.tsx';
import { restoreRequestAtom } from './restore/restore.ts';
import { RestoreDialog } from './restore/RestoreDialog.tsx';
import { SampleControl } from './sample/SampleControl.tsx';
import { usePageDatasets } from './use-page-datasets.ts';
import { usePaste } from './use-paste.ts';

/** Takes files that are dropped, picked or pasted anywhere in the app, and shows how they fare. */
export function ImportLayer({ children }: { children: ReactNode }): ReactNode {
  const workspaceId = useAtomValue(workspaceIdAtom);
  const current = useAtomValue(reviewAtom);
  const [restoreRequest, setRestoreRequest] = useAtom(restoreRequestAtom);
  const nearby = usePageDatasets();
  const [isInLibrary] = useRoute('/files');
  const [path] = useLocation();
  const askForLink = useSetAtom(linkRequestAtom);

  function receive(files: File[]): void {
    if (files.length === 0) return;
    if (isInLibrary) void addToOpenFolder(files);
    else receiveFiles(files, { nearby });
  }

  const { getRootProps, getInputProps, inputRef, isDragGlobal } = useDropzone({
    noClick: true,
    noKeyboard: true,
    noPaste: true,
    onDrop(files, _rejected, event) {
      const asker = takeAsker();
      if (asker && event.type === 'change') asker(files);
      else receive(files);
    },
  });
  usePaste(receive, (url) => path === '/' && mayAddFiles() && askForLink({ url }));
  useEffect(() => shareFileInput(inputRef.current), [inputRef]);
  useEffect(() => dropReviews, [workspaceId]);
  useEffect(() => () => setRestoreRequest(undefined), [workspaceId, setRestoreRequest]);
  useEffect(() => () => askForLink(undefined), [workspaceId, askForLink]);

  return (
    <div {...getRootProps({ className: styles.layer })}>
      {children}
      <input {...getInputProps({ hidden: true, 'aria-label': 'Files to add' })} />
      {isDragGlobal && <DropHint isInLibrary={isInLibrary} isNearData={nearby.length > 0} />}
      {current && <PreviewDialog key={current.id} review={current.review} />}
      <LinkDialog />
      {restoreRequest && (
        <RestoreDialog request={restoreRequest} onClose={() => setRestoreRequest(undefined)} />
      )}
      <div className={styles.corner}>
        <TransferTray key={workspaceId} workspaceId={workspaceId} />
        <SampleControl nearby={nearby} />
      </div>
    </div>
  );
}

async function addToOpenFolder(files: File[]): Promise<void> {
  if (!mayAddFiles()) return;
  const ids = await uploadFiles(files, { folder: store.get(openFolderAtom) });
  const data = files.filter(isDataFile);
  if (ids.length === 0 || data.length === 0) return;
  showToast(`${describeFiles(data)} may hold data`, {
    action: { label: 'Preview the rows', onClick: () => receiveFiles(data, { nearby: [] }) },
  });
}

function DropHint(place: { isInLibrary: boolean; isNearData: boolean }): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  let hint = 'Drop to make a board';
  if (place.isNearData) hint = 'Drop to update this data, or add new';
  if (place.isInLibrary) hint = 'Drop to add to this folder';
  return (
    <div className={styles.hint}>
      <p>
        <FileUp aria-hidden />
        {canEdit ? hint : 'Viewers cannot add files'}
      </p>
    </div>
  );
}
