import { signal } from '@preact/signals-core';
import { dequal } from 'dequal';
import type { StreamState } from '../sync/stream-follower.ts';

/** Catching up after a renamed topic or a renewed token takes less than this, and is not news. */
const RECONNECTING_AFTER_MS = 1000;
const OFFLINE_AFTER_MS = 5000;

export interface Connection {
  /** `behind` is connected, but still fetching what has changed. */
  status: 'live' | 'behind' | 'reconnecting' | 'offline';
  /** Unless it is live, when all on show was last known to be current, by this machine's clock. */
  since?: number;
}

/** Judges the connection, which is live only while every open stream is joined and caught up. */
export class ConnectionMonitor {
  readonly connection = signal<Connection>({ status: 'live' });
  readonly #hasNetwork: () => boolean;
  readonly #states = new Map<object, StreamState>();
  #troubleSince: number | undefined;
  #review: ReturnType<typeof setTimeout> | undefined;

  constructor(hasNetwork: () => boolean) {
    this.#hasNetwork = hasNetwork;
  }

  /** With no state, the stream is forgotten. */
  report(stream: object, state?: StreamState): void {
    if (state) this.#states.set(stream, state);
    else this.#states.delete(stream);
    this.#judge();
  }

  #judge(): void {
    const all = [...this.#states.values()];
    const isUnreachable = all.some((state) => state.isUnreachable);
    const isTroubled = isUnreachable || all.some((it) => it.status === 'behind' && !it.isJoined);
    this.#troubleSince = isTroubled ? (this.#troubleSince ?? Date.now()) : undefined;

    const duration = Date.now() - (this.#troubleSince ?? Infinity);
    const behindSince = all.flatMap((state) => state.behindSince ?? []);
    let status: Connection['status'] = behindSince.length > 0 ? 'behind' : 'live';
    if (duration >= RECONNECTING_AFTER_MS) status = 'reconnecting';
    if (isUnreachable && (duration >= OFFLINE_AFTER_MS || !this.#hasNetwork())) status = 'offline';
    const since = Math.min(...behindSince, this.#troubleSince ?? Infinity);
    const connection = status === 'live' ? { status } : { status, since };
    if (!dequal(connection, this.connection.peek())) this.connection.value = connection;

    clearTimeout(this.#review);
    if (isTroubled) this.#review = setTimeout(() => this.#judge(), RECONNECTING_AFTER_MS);
  }
}
