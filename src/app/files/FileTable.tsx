import { useAtomValue } from 'jotai';
import { FolderInput, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { StoredFile } from '../../model/file.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Row } from '../../ui/Stack.tsx';
import { Table } from '../../ui/Table.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import type { Task } from './FileDialogs.tsx';
import { FileRow, FolderRow } from './FileRows.tsx';
import styles from './Files.module.css';
import type { Folder } from './folders.ts';

const PAGE_FILES = 200;

interface FileTableProps {
  folders: Folder[];
  files: StoredFile[];
  showsFolders: boolean;
  onTask: (task: Task) => void;
}

export function FileTable({ folders, files, showsFolders, onTask }: FileTableProps): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const [shown, setShown] = useState(PAGE_FILES);
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const selected = files.filter(({ id }) => ids.has(id));

  function select(id: string, isSelected: boolean): void {
    setIds(new Set(isSelected ? [...ids, id] : [...ids].filter((it) => it !== id)));
  }

  return (
    <>
      <Table label="Files" className={styles.table}>
        <thead>
          <tr>
            {canEdit && (
              <th className={styles.check}>
                <Checkbox
                  aria-label="Select all files"
                  checked={selected.length > 0 && selected.length === files.length}
                  onChange={(all) => setIds(new Set(all ? files.map(({ id }) => id) : []))}
                />
              </th>
            )}
            <th>Name</th>
            <th data-align="end" className={styles.size}>
              Size
            </th>
            <th className={styles.detail}>Added by</th>
            <th className={styles.detail}>Added</th>
            <th className={styles.menu}>
              <span className="visually-hidden">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {folders.map((folder) => (
            <FolderRow key={folder.path} folder={folder} onTask={onTask} />
          ))}
          {files.slice(0, shown).map((file) => (
            <FileRow
              key={file.id}
              file={file}
              showsFolder={showsFolders}
              isSelected={ids.has(file.id)}
              onSelect={(isSelected) => select(file.id, isSelected)}
              onTask={onTask}
            />
          ))}
        </tbody>
      </Table>
      {files.length > shown && (
        <Button onClick={() => setShown(shown + PAGE_FILES)}>
          Show more ({formatNumber(files.length - shown)} left)
        </Button>
      )}
      {selected.length > 0 && (
        <Row className={styles.selection} role="group" aria-label="Selection">
          <span>{formatCount(selected.length, 'file')} selected</span>
          <Button
            size="sm"
            icon={FolderInput}
            onClick={() => onTask({ kind: 'move', files: selected })}
          >
            Move
          </Button>
          <Button
            size="sm"
            icon={Trash2}
            onClick={() => onTask({ kind: 'delete', files: selected })}
          >
            Delete
          </Button>
        </Row>
      )}
    </>
  );
}
