import { createClient, type SupabaseClient } from '@supabase/supabase-js';
import WebSocket from 'ws';
import type { FunctionName } from '../model/api.ts';
import { supabaseTransport, withDownloads } from '../sync/supabase-transport.ts';
import type { Transport } from '../sync/transport.ts';

/** Realtime allows a socket 100. */
const CHANNELS_PER_SOCKET = 90;

const LEASED_CALLS: Partial<Record<FunctionName, FunctionName>> = {
  read_changes: 'read_leased_changes',
  read_entities: 'read_leased_entities',
  read_records: 'read_leased_records',
  hold_records: 'hold_leased_records',
  read_snapshot: 'read_leased_snapshot',
  read_snapshot_part: 'read_leased_snapshot_part',
};

export interface BackendAddress {
  url: string;
  /** The secret key, which passes row-level security. */
  key: string;
}

export function connect({ url, key }: BackendAddress): SupabaseClient {
  return createClient(url, key, {
    auth: { persistSession: false, autoRefreshToken: false },
    global: { fetch: withDownloads(fetch) },
    realtime: { transport: WebSocket as never, heartbeatIntervalMs: 10_000 },
  });
}

/** What a member's transport does, kept by the database to the workspace of a lease. */
export function leasedTransport(open: () => SupabaseClient, lease: string): Transport {
  const sockets = [{ transport: supabaseTransport(open()), channels: 0 }];
  const { transport } = sockets[0]!;

  return {
    call(name, args, signal) {
      const leased = LEASED_CALLS[name];
      return leased
        ? (transport.call(leased, { ...args, lease } as never, signal) as never)
        : transport.call(name, args as never, signal);
    },

    download: (name, args) => transport.download(LEASED_CALLS[name]!, { ...args, lease } as never),

    select: async (view, slice) =>
      (await transport.call('read_leased_view', { lease, view, slice })) as never,

    listen(topic, listener) {
      if (sockets.every(({ channels }) => channels >= CHANNELS_PER_SOCKET)) {
        sockets.push({ transport: supabaseTransport(open()), channels: 0 });
      }
      const socket = sockets.find(({ channels }) => channels < CHANNELS_PER_SOCKET)!;
      const leave = socket.transport.listen(topic, listener);
      socket.channels += 1;
      return () => {
        socket.channels -= 1;
        leave();
      };
    },
  };
}
