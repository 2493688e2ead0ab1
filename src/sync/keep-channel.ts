import type { RealtimeChannel, SupabaseClient } from '@supabase/supabase-js';
import { backoffMs } from './retry.ts';

export interface ChannelOptions {
  /** Adds listeners to each channel that is built. */
  prepare: (channel: RealtimeChannel) => void;
  onJoined: (joined: boolean, channel: RealtimeChannel) => void;
}

/**
 * Stays joined to a private topic until the returned function is called. supabase-js rejoins
 * after a lost socket by itself, but not after the server closed the channel, as it does when
 * the token expires. A client can keep each topic only once at a time.
 */
export function keepChannel(
  supabase: SupabaseClient,
  topic: string,
  { prepare, onJoined }: ChannelOptions,
): () => void {
  let channel: RealtimeChannel | undefined;
  let rebuild: ReturnType<typeof setTimeout> | undefined;
  let closures = 0;
  let stopped = false;

  async function build(): Promise<void> {
    // supabase-js hands back a channel of the same name for as long as that one is leaving.
    const leaving = supabase.getChannels().find((it) => it.subTopic === topic);
    if (leaving) await supabase.removeChannel(leaving);
    await supabase.realtime.setAuth();
    if (stopped) return;

    const built = supabase.channel(topic, {
      config: { private: true },
    });
    channel = built;
    prepare(built);
    built.subscribe((status: string) => {
      if (built !== channel) return;
      if (status === 'SUBSCRIBED') closures = 0;
      if (status === 'CLOSED') buildLater();
      onJoined(status === 'SUBSCRIBED', built);
    });
  }

  function buildLater(): void {
    channel = undefined;
    if (stopped) return;
    rebuild = setTimeout(() => void build().catch(buildLater), backoffMs(closures++));
  }

  build().catch(buildLater);

  return () => {
    const last = channel;
    stopped = true;
    channel = undefined;
    clearTimeout(rebuild);
    if (last) void supabase.removeChannel(last);
  };
}
