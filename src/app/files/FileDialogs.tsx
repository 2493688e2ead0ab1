import { useAtomValue } from 'jotai';
import { Download } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { isImage, type StoredFile } from '../../model/file.ts';
import { formatBytes, formatCount } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import {
  deleteFiles,
  downloadFile,
  moveFiles,
  renameFile,
  withoutExtension,
} from './file-actions.ts';
import styles from './Files.module.css';
import { afterMoving, allFolders, filesUnder, joinPath, parentOf, type Folder } from './folders.ts';
import { filesAtom } from './library-atoms.ts';
import { ShareDialog } from './ShareDialog.tsx';
import { describeFiles } from './upload.ts';
import { useFileUrl } from './use-file-url.ts';

export type Task =
  | { kind: 'view' | 'rename' | 'share'; file: StoredFile }
  | { kind: 'move' | 'delete'; files: StoredFile[] }
  | { kind: 'rename-folder' | 'move-folder' | 'delete-folder'; folder: Folder }
  | { kind: 'new-folder'; open: (name: string) => void };

export function FileDialogs({ task, onClose }: { task: Task; onClose: () => void }): ReactNode {
  const naming = { label: 'Name', action: 'Rename', onClose };
  const all = useAtomValue(filesAtom);
  // Colleagues may add files to a folder, or take some out, while its dialog is open.
  const filesIn = ({ path }: Folder): StoredFile[] => filesUnder(all.values(), path);
  const relocate = (folder: Folder, to: string): void =>
    moveFiles(filesIn(folder), (file) => afterMoving(file, folder.path, to));

  switch (task.kind) {
    case 'view':
      return <ViewDialog file={task.file} onClose={onClose} />;
    case 'share':
      return <ShareDialog file={task.file} onClose={onClose} />;
    case 'rename':
      return (
        <TextDialog
          {...naming}
          title="Rename file"
          initial={task.file.name}
          selected={withoutExtension(task.file.name).length}
          onSave={(name) => renameFile(task.file, name)}
        />
      );
    case 'new-folder':
      return <TextDialog {...naming} title="New folder" action="Create" onSave={task.open} />;
    case 'rename-folder':
      return (
        <TextDialog
          {...naming}
          title="Rename folder"
          initial={task.folder.name}
          onSave={(name) => relocate(task.folder, joinPath(parentOf(task.folder.path), name))}
        />
      );
    case 'move':
      return (
        <MoveDialog
          subject={describeFiles(task.files)}
          onMove={(path) => moveFiles(task.files, () => path)}
          onClose={onClose}
        />
      );
    case 'move-folder':
      return (
        <MoveDialog
          subject={task.folder.name}
          onMove={(path) => relocate(task.folder, joinPath(path, task.folder.name))}
          onClose={onClose}
        />
      );
    case 'delete':
      return (
        <DeleteDialog subject={describeFiles(task.files)} files={task.files} onClose={onClose} />
      );
    case 'delete-folder': {
      const files = filesIn(task.folder);
      const subject = `the folder ${task.folder.name} and its ${formatCount(files.length, 'file')}`;
      return <DeleteDialog subject={subject} files={files} onClose={onClose} />;
    }
  }
}

interface DeleteDialogProps {
  subject: string;
  files: StoredFile[];
  onClose: () => void;
}

function DeleteDialog({ subject, files, onClose }: DeleteDialogProps): ReactNode {
  return (
    <ConfirmDialog
      danger
      title={`Delete ${subject}?`}
      confirmLabel="Delete"
      onConfirm={() => deleteFiles(files)}
      onClose={onClose}
    >
      This cannot be undone. Share links stop working and image widgets lose their picture. Datasets
      keep their rows.
    </ConfirmDialog>
  );
}

interface TextDialogProps {
  title: string;
  label: string;
  action: string;
  initial?: string;
  /** How much of it typing replaces, if not all. */
  selected?: number;
  hint?: string;
  /** Values to offer. With these, the text may also be left empty. */
  suggestions?: string[];
  onSave: (text: string) => void;
  onClose: () => void;
}

function TextDialog(props: TextDialogProps): ReactNode {
  const {
    title,
    label,
    action,
    initial = '',
    selected,
    hint,
    suggestions,
    onSave,
    onClose,
  } = props;
  const [text, setText] = useState(initial);
  const listId = useId();
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!suggestions && text.trim() === ''}>
        {action}
      </Button>
    </>
  );
  function save(): void {
    onSave(text.trim());
    onClose();
  }
  return (
    <Dialog size="sm" title={title} footer={footer} onSubmit={save} onClose={onClose}>
      <Field label={label} hint={hint}>
        <TextInput
          value={text}
          maxLength={200}
          list={listId}
          autoComplete="off"
          onFocus={({ target }) => {
            // The dialog selects everything just after it gives the focus.
            if (selected && text === initial)
              queueMicrotask(() => target.setSelectionRange(0, selected));
          }}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <datalist id={listId}>
        {suggestions?.map((value) => (
          <option key={value}>{value}</option>
        ))}
      </datalist>
    </Dialog>
  );
}

interface MoveDialogProps {
  subject: string;
  onMove: (path: string) => void;
  onClose: () => void;
}

function MoveDialog({ subject, onMove, onClose }: MoveDialogProps): ReactNode {
  const folders = allFolders(useAtomValue(filesAtom).values());
  return (
    <TextDialog
      title={`Move ${subject}`}
      label="Folder"
      hint="Choose one, or type a new one such as Reports/2026. Leave it empty for the top."
      action="Move"
      suggestions={folders.map(({ path }) => path)}
      onSave={(path) => onMove(joinPath(path))}
      onClose={onClose}
    />
  );
}

function ViewDialog({ file, onClose }: { file: StoredFile; onClose: () => void }): ReactNode {
  const url = useFileUrl(isImage(file) ? file.storage_key : undefined);
  const footer = (
    <Button variant="primary" icon={Download} onClick={() => void downloadFile(file)}>
      Download
    </Button>
  );
  return (
    <Dialog
      size={isImage(file) ? 'lg' : 'sm'}
      title={file.name}
      description={`${formatBytes(file.size)} · added by ${file.uploader_name}`}
      footer={footer}
      onClose={onClose}
    >
      {isImage(file) ? (
        <div className={styles.picture}>
          {url ? <img src={url} alt={file.name} /> : <Spinner label="Loading the picture" />}
        </div>
      ) : (
        <p className="muted">Only pictures have a preview. Download this file to open it.</p>
      )}
    </Dialog>
  );
}
