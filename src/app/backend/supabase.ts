import { createClient, type SupabaseClient } from '@supabase/supabase-js';
import { withDownloads } from '../../sync/supabase-transport.ts';
import { config } from './config.ts';
import { loginStorage } from './login-storage.ts';
import { isWall, visit } from './surface.ts';

/** A socket that died without a word is noticed within two of these. */
const HEARTBEAT_MS = 10_000;
const ISSUES_TOKEN = /\/auth\/v1\/(token|signup|verify)(\?|$)/;
/** Every other request waits for a token that is being renewed. */
const TOKEN_TIMEOUT_MS = 20_000;

/** A screen's login is kept apart from that of a person who uses the same browser. */
export const LOGIN_STORAGE_KEY = isWall ? 'tallywall-screen' : 'tallywall-account';

/**
 * supabase-js compares a token's `expires_at` with this machine's clock. If that is wrong, it
 * renews the token without pause or not at all. Without the field, it counts from `expires_in`.
 */
const fetchIgnoringOwnClock: typeof fetch = async (address, init) => {
  if (typeof address !== 'string' || !ISSUES_TOKEN.test(address)) return fetch(address, init);
  const response = await fetch(address, { ...init, signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS) });
  if (!response.ok) return response;
  const session = (await response.json()) as object;
  return new Response(JSON.stringify({ ...session, expires_at: undefined }), response);
};

export const supabase: SupabaseClient = createClient(config.supabaseUrl, config.supabaseKey, {
  // The app opens emailed links itself, so that it can say why one did not work.
  auth: {
    storageKey: visit ? 'tallywall-visitor' : LOGIN_STORAGE_KEY,
    storage: isWall ? undefined : loginStorage,
    flowType: 'pkce',
    detectSessionInUrl: false,
    // A link's page is the same for everyone, signed in or not.
    persistSession: !visit,
  },
  global: { fetch: withDownloads(fetchIgnoringOwnClock) },
  realtime: {
    heartbeatIntervalMs: HEARTBEAT_MS,
    heartbeatCallback(status) {
      // Auth's timer stops in a hidden tab. Asking for the session renews a token that is running out.
      if (status === 'sent') void supabase.auth.getSession();
    },
  },
});
