import { atom, useAtomValue, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import { FILES_BUCKET, isImage } from '../../model/file.ts';
import { withRetries } from '../../sync/retry.ts';
import { supabase } from '../backend/supabase.ts';

function download(storageKey: string, signal: AbortSignal): Promise<Blob> {
  const attempt = async (): Promise<Blob> => {
    const { data, error } = await supabase.storage.from(FILES_BUCKET).download(storageKey);
    if (error) throw new Error(error.message);
    return data;
  };
  // A wall screen has nobody to press "try again".
  return withRetries(attempt, { patienceMs: Infinity, mayPass: () => true, signal });
}

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.addEventListener('error', () => reject(new Error('The picture could not be read.')));
    reader.readAsDataURL(blob);
  });
}

/** A blob URL has our origin, so an SVG opened from one in a tab of its own would run as us. */
async function inertUrl(blob: Blob): Promise<string> {
  const isPlainPicture = isImage(blob) && blob.type !== 'image/svg+xml';
  return isPlainPicture ? URL.createObjectURL(blob) : dataUrl(blob);
}

/** Downloads the file when mounted, and keeps it until unmounted. */
export const fileUrlAtom: (storageKey: string | null) => Atom<string | undefined> = atomFamily(
  (storageKey: string | null) => {
    const urlAtom = atom<string | undefined>(undefined);
    urlAtom.onMount = (setUrl) => {
      if (!storageKey) return undefined;
      const leaving = new AbortController();
      const loading = download(storageKey, leaving.signal)
        .then(inertUrl)
        .catch(() => undefined);
      void loading.then((url) => leaving.signal.aborted || setUrl(url));
      return () => {
        leaving.abort();
        setUrl(undefined);
        void loading.then((url) => url && URL.revokeObjectURL(url));
      };
    };
    return urlAtom;
  },
);

/** An address for an `img` that never expires, as a signed one would. Absent while it loads. */
export function useFileUrl(storageKey: string | null | undefined): string | undefined {
  return useAtomValue(fileUrlAtom(storageKey ?? null));
}
