import type { RealtimeChannel } from '@supabase/supabase-js';
import { dequal } from 'dequal';
import { atom } from 'jotai';
import * as z from 'zod/mini';
import { onceAFrame } from '../../client/throttle.ts';
import { newId } from '../../model/id.ts';
import { keepChannel } from '../../sync/keep-channel.ts';
import { supabase } from '../backend/supabase.ts';
import { userIdAtom } from '../state/session.ts';
import { store } from '../state/store.ts';
import { Pace } from './pace.ts';

const TAB_KEY = newId();
const SIGNALS_EVENT = 'signals';

// The tab is not the presence key, which is left to the server: supabase-js never drops an entry
// whose key came twice, as it would when a tab rejoins before its dead socket is noticed.
const trackedSchema = z.object({ tab: z.string(), userId: z.string() });
const signalsSchema = z.object({ from: z.string(), values: z.record(z.string(), z.unknown()) });

/** The other tabs in a stream's room, and what they share. */
export class Room {
  /** User ids by tab. */
  readonly tabsAtom = atom<ReadonlyMap<string, string>>(new Map());
  /** Unvalidated values, by signal and then by tab. */
  readonly heardAtom = atom<ReadonlyMap<string, ReadonlyMap<string, unknown>>>(new Map());

  readonly #own = new Map<string, unknown>();
  readonly #heard = new Map<string, ReadonlyMap<string, unknown>>();
  readonly #unsent = new Set<string>();
  readonly #pace = new Pace();
  #tabs = new Map<string, string>();
  #joined: RealtimeChannel | undefined;
  #kept: { topic: string; stop: () => void } | undefined;
  #holders = 0;

  readonly #publish = onceAFrame(() => {
    store.set(this.tabsAtom, this.#tabs);
    store.set(this.heardAtom, new Map(this.#heard));
  });
  readonly #flush = onceAFrame(() => this.#sendUnsent());

  /** Stays in the room until every holder has called the returned function. */
  hold(topic: string): () => void {
    this.#holders += 1;
    if (this.#kept?.topic !== topic) this.#enter(topic);
    return () => {
      this.#holders -= 1;
      // A holder that is only being replaced should not cost a join.
      setTimeout(() => this.#holders === 0 && this.#leave());
    };
  }

  share(signal: string, value: unknown): void {
    if (dequal(value, this.#own.get(signal) ?? null)) return;
    this.#own.set(signal, value);
    this.#sendLater([signal]);
  }

  #enter(topic: string): void {
    this.#leave();
    const stop = keepChannel(supabase, `room:${topic}`, {
      prepare: (channel) =>
        channel
          .on('presence', { event: 'sync' }, () => this.#readTabs(channel))
          .on('presence', { event: 'join' }, () => this.#sendLater(this.#own.keys()))
          .on('broadcast', { event: SIGNALS_EVENT }, ({ payload }) => this.#hear(payload)),
      onJoined: (joined, channel) => {
        if (!joined) return this.#forget();
        this.#joined = channel;
        // Once for each join: Realtime closes a channel that tracks often.
        void channel.track({ tab: TAB_KEY, userId: store.get(userIdAtom) });
      },
    });
    this.#kept = { topic, stop };
  }

  #leave(): void {
    this.#kept?.stop();
    this.#kept = undefined;
    this.#forget();
  }

  #forget(): void {
    this.#joined = undefined;
    this.#tabs = new Map();
    this.#heard.clear();
    this.#publish();
  }

  #readTabs(channel: RealtimeChannel): void {
    if (channel !== this.#joined) return;
    const tabs = new Map<string, string>();
    for (const entry of Object.values(channel.presenceState()).flat()) {
      const tracked = trackedSchema.safeParse(entry).data;
      if (tracked && tracked.tab !== TAB_KEY) tabs.set(tracked.tab, tracked.userId);
    }
    for (const left of [...this.#tabs.keys()].filter((key) => !tabs.has(key))) {
      for (const signal of this.#heard.keys()) this.#note(signal, left, null);
    }
    this.#tabs = tabs;
    this.#publish();
  }

  #hear(payload: unknown): void {
    const message = signalsSchema.safeParse(payload).data;
    if (!message) return;
    this.#pace.heard(message.from, Date.now());
    for (const [signal, value] of Object.entries(message.values)) {
      this.#note(signal, message.from, value);
    }
    this.#publish();
  }

  #note(signal: string, tab: string, value: unknown): void {
    const values = new Map(this.#heard.get(signal));
    if (value === null) values.delete(tab);
    else values.set(tab, value);
    this.#heard.set(signal, values);
  }

  #sendLater(signals: Iterable<string>): void {
    for (const signal of signals) this.#unsent.add(signal);
    this.#flush();
  }

  /** Sends the latest value of each, if anyone is there to see it, and then keeps the pace. */
  async #sendUnsent(): Promise<void> {
    const values = [...this.#unsent].map((signal) => [signal, this.#own.get(signal)]);
    this.#unsent.clear();
    if (this.#tabs.size === 0 || values.length === 0) return;

    const payload = { from: TAB_KEY, values: Object.fromEntries(values) };
    void this.#joined?.send({ type: 'broadcast', event: SIGNALS_EVENT, payload });
    const pause = this.#pace.pauseMs(this.#tabs.size, Date.now());
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

const rooms = new Map<string, Room>();

export function roomOf(streamId: string): Room {
  const room = rooms.get(streamId) ?? new Room();
  rooms.set(streamId, room);
  return room;
}
