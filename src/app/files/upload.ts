import type { FileWithPath } from 'react-dropzone';
import { formatCount } from '../../model/format.ts';
import { errorMessage } from '../../ui/error-message.ts';
import { showErrorToast } from '../../ui/toast.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import { storeObject } from './store-object.ts';
import { track, type Tracker } from './transfers.ts';

const AT_ONCE = 3;

interface Destination {
  workspace?: string;
  folder?: string;
  /** Makes the file that import's original. */
  importId?: string;
}

/** A file from a dropped folder keeps its place in that folder. */
function folderOf(file: Partial<FileWithPath>, parent: string): string {
  const parts = (file.relativePath ?? '').split('/').slice(0, -1);
  return [parent, ...parts].filter((part) => part !== '' && part !== '.').join('/');
}

async function uploadOne(
  file: File,
  { workspace, folder = '', importId }: Destination & { workspace: string },
  sending: Parameters<typeof storeObject>[2],
): Promise<string> {
  const { id, storage_key } = await client.request('begin_upload', {
    workspace,
    name: Array.from(file.name).slice(-200).join(''),
    size: file.size,
    type: file.type,
    folder: folderOf(file, folder),
    import: importId,
  });
  await storeObject(file, storage_key, sending);
  await client.request('finish_upload', { file: id });
  return id;
}

async function uploadAll(
  files: File[],
  destination: Destination & { workspace: string },
  { signal, report }: Tracker,
): Promise<string[]> {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const sent = new Map<File, number>();
  const progress = (): number => [...sent.values()].reduce((a, b) => a + b, 0) / (total || 1);
  const waiting = [...files];
  const ids: string[] = [];

  async function takeTurns(): Promise<void> {
    for (let next = waiting.shift(); next && !signal.aborted; next = waiting.shift()) {
      const file = next;
      try {
        const id = await uploadOne(file, destination, {
          signal,
          onInterrupted: () => report({ phase: 'reconnecting', progress: progress() }),
          onProgress(bytes) {
            sent.set(file, bytes);
            report({ phase: 'uploading', progress: progress() });
          },
        });
        ids.push(id);
      } catch (error) {
        if (!signal.aborted) reportFailure(file, destination, error);
      }
    }
  }

  await Promise.all(Array.from({ length: AT_ONCE }, takeTurns));
  signal.throwIfAborted();
  if (ids.length === 0) throw new Error('No file was stored.');
  return ids;
}

function reportFailure(file: File, { importId }: Destination, error: unknown): void {
  const title = importId
    ? `The data is in, but the original of “${file.name}” was not kept`
    : `“${file.name}” was not uploaded`;
  showErrorToast(title, { description: errorMessage(error) });
}

export function describeFiles(files: readonly { name: string }[]): string {
  return files.length === 1 && files[0] ? files[0].name : formatCount(files.length, 'file');
}

/** Adds files to the library and resolves with their ids. Each failure is shown to the person. */
export async function uploadFiles(files: File[], destination: Destination = {}): Promise<string[]> {
  if (files.length === 0) return [];
  const name = `${destination.importId ? 'Original of ' : ''}${describeFiles(files)}`;
  const place = { workspace: store.get(workspaceIdAtom), ...destination };
  const uploading = track(name, 'uploading', (tracker) => uploadAll(files, place, tracker));
  return (await uploading.catch(() => undefined)) ?? [];
}
