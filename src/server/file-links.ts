/** Serves the links that `create_file_link` makes. An Edge Function runs this too. */
import type { LinkedFile } from '../model/file.ts';

/** Storage cannot revoke what it has signed, so the signature lasts only for the redirect. */
const SIGNED_SECONDS = 30;

export const DEAD_LINK =
  'The link has expired or was revoked, or its file was deleted. Ask whoever sent it for a new one.';

export interface LinkBackend {
  read(token: string): Promise<LinkedFile | null>;
  /** An address from which anyone can fetch the object. */
  sign(storageKey: string, seconds: number): Promise<string>;
}

/** Refusals are plain text, because Supabase lets a function serve no page. */
export async function openFileLink(request: Request, backend: LinkBackend): Promise<Response> {
  const headers = { 'cache-control': 'no-store' };
  try {
    const token = /\/(\w+)$/.exec(new URL(request.url).pathname)?.[1];
    const file = token && (await backend.read(token));
    if (!file) return new Response(DEAD_LINK, { status: 404, headers });
    const signed = await backend.sign(file.storage_key, SIGNED_SECONDS);
    const location = `${signed}&download=${encodeURIComponent(file.name)}`;
    return new Response(null, { status: 302, headers: { ...headers, location } });
  } catch (error) {
    console.error(error);
    const message = 'The file cannot be fetched just now. Try again in a minute.';
    return new Response(message, { status: 503, headers });
  }
}
