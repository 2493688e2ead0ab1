import { FILES_BUCKET, type StoredFile } from '../../model/file.ts';
import { download } from '../../ui/download.ts';
import { showErrorToast } from '../../ui/toast.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { supabase } from '../backend/supabase.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';

const view = 'files';

export async function downloadFile({ name, storage_key }: StoredFile): Promise<void> {
  const { data, error } = await supabase.storage.from(FILES_BUCKET).download(storage_key);
  // As plain bytes, so that the browser can only save them.
  if (data) download(new Blob([data], { type: 'application/octet-stream' }), name);
  else showErrorToast(`“${name}” could not be downloaded`, { description: error.message });
}

export function renameFile({ id, workspace_id }: StoredFile, name: string): void {
  void client.edit({
    stream: workspace_id,
    call: 'rename_file',
    args: { file: id, name },
    preview: [{ view, id, patch: { name } }],
  });
}

/** `a.tar.gz` gives `a.tar`. A leading dot begins no extension. */
export function withoutExtension(name: string): string {
  return name.replace(/(?<=.)\.\w+$/u, '');
}

export function copyFile({ id, workspace_id, name }: StoredFile): void {
  const stem = withoutExtension(name);
  const copy = `${stem} (copy)${name.slice(stem.length)}`;
  void client.edit({ stream: workspace_id, call: 'copy_file', args: { file: id, name: copy } });
}

export function moveFiles(files: StoredFile[], folderFor: (file: StoredFile) => string): void {
  const workspace = store.get(workspaceIdAtom);
  const folders = Object.fromEntries(files.map((file) => [file.id, folderFor(file)]));
  const preview = files.map(({ id }) => ({ view, id, patch: { folder: folders[id] } }));
  void client.edit({
    stream: workspace,
    call: 'move_files',
    args: { workspace, folders },
    preview,
  });
}

export function deleteFiles(files: StoredFile[]): void {
  const workspace = store.get(workspaceIdAtom);
  const ids = files.map(({ id }) => id);
  const preview = ids.map((id) => ({ view, id, remove: true as const }));
  void client.edit({ stream: workspace, call: 'delete_files', args: { workspace, ids }, preview });
}
