import { createClient, type SupabaseClient } from '@supabase/supabase-js';
import { supabaseTransport } from '../../sync/supabase-transport.ts';
import { backendFetch } from './backend-fetch.ts';
import { config } from './config.ts';
import { isWall } from './surface.ts';

/** A socket that died without a word is noticed within two of these. */
const HEARTBEAT_MS = 10_000;

/** A screen's login is kept apart from that of a person who uses the same browser. */
export const LOGIN_STORAGE_KEY = isWall ? 'tallywall-screen' : 'tallywall-account';

export const supabase: SupabaseClient = createClient(config.supabaseUrl, config.supabaseKey, {
  // The app opens emailed links itself, so that it can say why one did not work.
  auth: { storageKey: LOGIN_STORAGE_KEY, flowType: 'pkce', detectSessionInUrl: false },
  global: { fetch: backendFetch },
  realtime: {
    heartbeatIntervalMs: HEARTBEAT_MS,
    heartbeatCallback(status) {
      // Auth's timer stops in a hidden tab. Asking for the session renews a token that is running out.
      if (status === 'sent') void supabase.auth.getSession();
    },
  },
});

export const transport = supabaseTransport(supabase);
