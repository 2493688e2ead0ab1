import type { StoredFile } from '../../model/file.ts';
import { searchable } from '../../model/searchable.ts';

export interface Folder {
  path: string;
  name: string;
  /** Everything in it, at any depth. */
  files: StoredFile[];
}

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

export function byName(a: { name: string }, b: { name: string }): number {
  return collator.compare(a.name, b.name);
}

/** The path in the form that the database gives it. */
export function joinPath(...parts: string[]): string {
  return parts
    .flatMap((part) => part.split('/'))
    .map((part) => part.trim())
    .filter(Boolean)
    .join('/');
}

export function parentOf(path: string): string {
  return path.split('/').slice(0, -1).join('/');
}

/** `a/b` gives `a` and `a/b`. */
export function pathsTo(path: string): string[] {
  const parts = path.split('/').filter(Boolean);
  return parts.map((_, index) => parts.slice(0, index + 1).join('/'));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function allFolders(files: Iterable<StoredFile>): Folder[] {
  const folders = new Map<string, Folder>();
  for (const file of files) {
    for (const path of pathsTo(file.folder)) {
      const folder = folders.get(path) ?? { path, name: nameOf(path), files: [] };
      folder.files.push(file);
      folders.set(path, folder);
    }
  }
  return [...folders.values()].sort((a, b) => collator.compare(a.path, b.path));
}

/** Where a file ends up when a folder that holds it is given another path. */
export function afterMoving(file: StoredFile, from: string, to: string): string {
  return joinPath(to, file.folder.slice(from.length));
}

export function filesUnder(files: Iterable<StoredFile>, path: string): StoredFile[] {
  return [...files].filter(({ folder }) => `${folder}/`.startsWith(`${path}/`));
}

/**
 * The new path of a folder that was renamed or moved, alone or with one above it. Folders are only
 * their files' paths, so that is when all its files have gone together to one that was not there.
 */
export function whereFolderWent(
  path: string,
  before: ReadonlyMap<string, StoredFile>,
  after: ReadonlyMap<string, StoredFile>,
): string | undefined {
  // A folder that has just been made holds nothing, and goes with the nearest one that does.
  const from = pathsTo(path).findLast((it) => filesUnder(before.values(), it).length > 0);
  if (from === undefined) return undefined;
  const files = filesUnder(before.values(), from);
  const [first] = files as [StoredFile];
  const folder = after.get(first.id)?.folder ?? '';
  const to = folder.slice(0, folder.length - (first.folder.length - from.length));
  const isNew = to !== '' && filesUnder(before.values(), to).length === 0;
  const isWhole = files.every((file) => after.get(file.id)?.folder === afterMoving(file, from, to));
  return isNew && isWhole ? joinPath(to, path.slice(from.length)) : undefined;
}

export function searchFiles(files: StoredFile[], search: string): StoredFile[] {
  const words = searchable(search).split(/\s+/);
  return files.filter(({ folder, name }) => {
    const text = searchable(`${folder}/${name}`);
    return words.every((word) => text.includes(word));
  });
}
