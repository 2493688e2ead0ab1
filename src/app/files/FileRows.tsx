import { useAtomValue } from 'jotai';
import {
  Copy,
  Download,
  Ellipsis,
  Folder as FolderIcon,
  FolderInput,
  Link2,
  Pencil,
  Trash2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { StoredFile } from '../../model/file.ts';
import { formatBytes, formatCount } from '../../model/format.ts';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../ui/Menu.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { copyFile, downloadFile } from './file-actions.ts';
import type { Task } from './FileDialogs.tsx';
import styles from './Files.module.css';
import type { Folder } from './folders.ts';
import { IconTile, Thumbnail } from './Thumbnail.tsx';

export function folderAddress(path: string): string {
  return path ? `/files?${new URLSearchParams({ folder: path })}` : '/files';
}

function RowMenu({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <Menu trigger={<IconButton icon={Ellipsis} size="sm" label={`Actions for ${name}`} />}>
      {children}
    </Menu>
  );
}

interface EditItemsProps {
  onTask: (task: Task) => void;
  rename: Task;
  move: Task;
  remove: Task;
}

function EditItems({ onTask, rename, move, remove }: EditItemsProps): ReactNode {
  return (
    <>
      <MenuItem icon={Pencil} onSelect={() => onTask(rename)}>
        Rename
      </MenuItem>
      <MenuItem icon={FolderInput} onSelect={() => onTask(move)}>
        Move
      </MenuItem>
      <MenuSeparator />
      <MenuItem danger icon={Trash2} onSelect={() => onTask(remove)}>
        Delete
      </MenuItem>
    </>
  );
}

export function FolderRow(props: { folder: Folder; onTask: (task: Task) => void }): ReactNode {
  const { folder, onTask } = props;
  const canEdit = useAtomValue(canEditAtom);
  const size = folder.files.reduce((sum, file) => sum + file.size, 0);
  return (
    <tr>
      <th scope="row" colSpan={canEdit ? 2 : 1}>
        <Link href={folderAddress(folder.path)} className={styles.name} data-indented={canEdit}>
          <IconTile icon={FolderIcon} />
          <bdi className="truncate">{folder.name}</bdi>
          <small className="truncate muted">{formatCount(folder.files.length, 'file')}</small>
        </Link>
      </th>
      <td data-align="end">{formatBytes(size)}</td>
      <td className={styles.detail} colSpan={2}>
        <span className="visually-hidden">Folder</span>
      </td>
      <td data-align="end">
        {canEdit && (
          <RowMenu name={folder.name}>
            <EditItems
              onTask={onTask}
              rename={{ kind: 'rename-folder', folder }}
              move={{ kind: 'move-folder', folder }}
              remove={{ kind: 'delete-folder', folder }}
            />
          </RowMenu>
        )}
      </td>
    </tr>
  );
}

interface FileRowProps {
  file: StoredFile;
  showsFolder: boolean;
  isSelected: boolean;
  onSelect: (isSelected: boolean) => void;
  onTask: (task: Task) => void;
}

export function FileRow({ file, showsFolder, onTask, ...selection }: FileRowProps): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  return (
    <tr>
      {canEdit && (
        <td className={styles.check}>
          <Checkbox
            aria-label={`Select ${file.name}`}
            checked={selection.isSelected}
            onChange={selection.onSelect}
          />
        </td>
      )}
      <th scope="row">
        <button
          type="button"
          className={styles.name}
          onClick={() => onTask({ kind: 'view', file })}
        >
          <Thumbnail file={file} />
          <bdi className="truncate">{file.name}</bdi>
          {showsFolder && file.folder && <small className="truncate muted">in {file.folder}</small>}
        </button>
      </th>
      <td data-align="end">{formatBytes(file.size)}</td>
      <td className={styles.detail}>{file.uploader_name}</td>
      <td className={styles.detail}>
        <RelativeTime time={file.created_at} />
      </td>
      <td data-align="end">
        <RowMenu name={file.name}>
          <MenuItem icon={Download} onSelect={() => void downloadFile(file)}>
            Download
          </MenuItem>
          <MenuItem icon={Link2} onSelect={() => onTask({ kind: 'share', file })}>
            Share a link
          </MenuItem>
          {canEdit && (
            <>
              <MenuItem icon={Copy} onSelect={() => copyFile(file)}>
                Make a copy
              </MenuItem>
              <EditItems
                onTask={onTask}
                rename={{ kind: 'rename', file }}
                move={{ kind: 'move', files: [file] }}
                remove={{ kind: 'delete', files: [file] }}
              />
            </>
          )}
        </RowMenu>
      </td>
    </tr>
  );
}
