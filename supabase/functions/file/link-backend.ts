import type { SupabaseClient } from '@supabase/supabase-js';
import { FILES_BUCKET, type LinkedFile } from '../../../src/model/file.ts';
import type { LinkBackend } from '../../../src/server/file-links.ts';

/** `supabase` must hold the secret key. */
export function linkBackend(supabase: SupabaseClient): LinkBackend {
  return {
    async read(token) {
      const { data } = await supabase.rpc('read_file_link', { token }).throwOnError();
      return data as LinkedFile | null;
    },
    async sign(storageKey, seconds) {
      const bucket = supabase.storage.from(FILES_BUCKET);
      const { data, error } = await bucket.createSignedUrl(storageKey, seconds);
      if (error) throw error;
      return data.signedUrl;
    },
  };
}
