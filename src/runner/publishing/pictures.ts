import type { SupabaseClient } from '@supabase/supabase-js';
import { FILES_BUCKET, isImage } from '../../model/file.ts';
import { MAX_SHARED_PICTURE_BYTES } from '../../model/share.ts';
import { Unavailable } from '../../sync/errors.ts';

/** An image as a data URL, for visitors who cannot read Storage. Nothing if it cannot be shared. */
export async function loadPicture(
  supabase: SupabaseClient,
  key: string,
): Promise<string | undefined> {
  const { data, error } = await supabase.storage.from(FILES_BUCKET).download(key);
  if (error && (error.status ?? 500) >= 500) throw new Unavailable(error.message);
  if (!data || !isImage(data) || data.size > MAX_SHARED_PICTURE_BYTES) return undefined;
  return `data:${data.type};base64,${Buffer.from(await data.arrayBuffer()).toString('base64')}`;
}
