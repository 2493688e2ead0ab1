import { randomUUID } from 'node:crypto';
import {
  createClient,
  type SupabaseClient,
  type SupabaseClientOptions,
} from '@supabase/supabase-js';
import WebSocket from 'ws';
import { withDownloads } from '../../src/sync/supabase-transport.ts';

export const PASSWORD = 'correct horse battery';

/** Makes real supabase-js clients for one backend, and closes their sockets at the end. */
export function clientsFor(url: string, key: string) {
  const made: SupabaseClient[] = [];

  function client(options: SupabaseClientOptions<'public'> = {}, apiKey = key): SupabaseClient {
    const supabase = createClient(url, apiKey, {
      ...options,
      global: { ...options.global, fetch: withDownloads(options.global?.fetch ?? fetch) },
      auth: { persistSession: false, autoRefreshToken: false, ...options.auth },
      realtime: { transport: WebSocket as never, ...options.realtime },
    });
    made.push(supabase);
    return supabase;
  }

  /** The signed-in client itself, with `user`, `email` and `token` added. */
  async function signedIn(supabase: SupabaseClient, { data, error }) {
    if (error) throw error;
    await supabase.realtime.setAuth();
    const user: { id: string; email?: string } = data.user;
    const token: string = data.session.access_token;
    return Object.assign(supabase, { user, email: user.email ?? '', token });
  }

  return {
    client,
    async signUp(email = `${randomUUID()}@example.com`, metadata?: object) {
      const supabase = client();
      const credentials = { email, password: PASSWORD, options: { data: metadata } };
      return signedIn(supabase, await supabase.auth.signUp(credentials));
    },
    async signIn(email: string, password = PASSWORD) {
      const supabase = client();
      return signedIn(supabase, await supabase.auth.signInWithPassword({ email, password }));
    },
    async signInAnonymously() {
      const supabase = client();
      return signedIn(supabase, await supabase.auth.signInAnonymously());
    },
    closeClients: async () => {
      for (const supabase of made.splice(0)) {
        for (const channel of supabase.getChannels()) channel.teardown();
        await supabase.auth.stopAutoRefresh();
        void supabase.realtime.disconnect();
      }
    },
  };
}

export type SignedIn = Awaited<ReturnType<ReturnType<typeof clientsFor>['signUp']>>;
