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

/** A link that needs no account. It downloads the file under its name, and never shows it. */
export async function createShareLink(file: StoredFile, seconds: number): Promise<string> {
  const bucket = supabase.storage.from(FILES_BUCKET);
  const { data, error } = await bucket.createSignedUrl(file.storage_key, seconds);
  if (error) throw error;
  return `${data.signedUrl}&download=${encodeURIComponent(file.name)}`;
}

export function renameFile({ id, workspace_id }: StoredFile, name: string): void {
  void client.edit({
    stream: workspace_id,
    call: 'rename_file',
    args: { file: id, name },
    preview: [{ view, id, patch: { name } }],
  });
}

export function copyFile({ id, workspace_id, name }: StoredFile): void {
  const copy = name.replace(/(?<=.)(\.\w+)?$/u, ' (copy)$1');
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
