import pRetry from 'p-retry';
import { useEffect, useState } from 'react';
import { FILES_BUCKET, isImage } from '../../model/file.ts';
import { supabase } from '../live/backend.ts';

function download(storageKey: string, signal: AbortSignal): Promise<Blob> {
  const attempt = async (): Promise<Blob> => {
    const { data, error } = await supabase.storage.from(FILES_BUCKET).download(storageKey);
    if (error) throw new Error(error.message);
    return data;
  };
  // A wall screen has nobody to press "try again".
  return pRetry(attempt, { retries: Infinity, maxTimeout: 60_000, signal });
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

/** An address for an `img` that never expires, as a signed one would. Absent while it loads. */
export function useFileUrl(storageKey: string | null | undefined): string | undefined {
  const [loaded, setLoaded] = useState<{ storageKey: string; url: string }>();

  useEffect(() => {
    if (!storageKey) return undefined;
    const leaving = new AbortController();
    const loading = download(storageKey, leaving.signal)
      .then(inertUrl)
      .catch(() => undefined);
    void loading.then((url) => {
      if (url && !leaving.signal.aborted) setLoaded({ storageKey, url });
    });
    return () => {
      leaving.abort();
      setLoaded(undefined);
      void loading.then((url) => url && URL.revokeObjectURL(url));
    };
  }, [storageKey]);

  return loaded?.storageKey === storageKey ? loaded?.url : undefined;
}
