import type { SupabaseClient } from '@supabase/supabase-js';
import { Client } from '../client/client.ts';
import type { Host } from '../client/host.ts';
import { leasedTransport } from './backend.ts';
import type { Log, Orders } from './protocol.ts';
import { loadPicture } from './publishing/pictures.ts';
import { Publisher } from './publishing/publisher.ts';

const CLOCK_JITTER_MS = 2000;

export interface WorkspaceHost extends Pick<Host, 'startWorker'> {
  connect(): SupabaseClient;
  log: Log;
}

/** One workspace's jobs, which share a client and so each dataset's rows. */
export class WorkspaceJobs {
  readonly #client: Client;
  readonly #publisher: Publisher;
  #clockSkew = 0;

  constructor(lease: string, host: WorkspaceHost) {
    const supabase = host.connect();
    this.#client = new Client({
      transport: leasedTransport(() => host.connect(), lease),
      now: () => Date.now() + this.#clockSkew,
      hasNetwork: () => true,
      startWorker: host.startWorker,
      outboxStorage: () => ({ load: async () => [], save() {}, remove() {} }),
    });
    this.#publisher = new Publisher({
      client: this.#client,
      lease,
      log: host.log,
      loadPicture: (key) => loadPicture(supabase, key),
    });
  }

  follow({ lease, clockSkew, isLean }: Omit<Orders, 'backend'>): void {
    const hasJumped = Math.abs(clockSkew - this.#clockSkew) > CLOCK_JITTER_MS;
    this.#clockSkew = clockSkew;
    if (hasJumped) this.#client.events.emit('resume');
    this.#client.setCalendar(lease.calendar);
    this.#publisher.serve(lease.audiences?.filter((job) => job.isWatched || !isLean) ?? []);
  }

  stop(): void {
    this.#publisher.stop();
    this.#client.stop();
  }
}
