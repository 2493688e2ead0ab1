import type { SupabaseClient } from '@supabase/supabase-js';
import { Client } from '../client/client.ts';
import type { Host } from '../client/host.ts';
import type { Lease } from '../model/runner.ts';
import type { DigestJob, RecordingJob } from '../model/schedule.ts';
import { AlertWatcher } from './alerts/watcher.ts';
import { leasedTransport } from './backend.ts';
import type { Courier } from './destinations/courier.ts';
import { sendDigest } from './digests/send.ts';
import { Errands } from './errands.ts';
import { recordHistory } from './history/record.ts';
import type { JobContext } from './job-context.ts';
import type { Log, Orders, Outside, SourceOrders } from './protocol.ts';
import { loadPicture } from './publishing/pictures.ts';
import { Publisher } from './publishing/publisher.ts';
import { storeSnapshot } from './snapshots/store.ts';

const CLOCK_JITTER_MS = 2000;
/** Of each kind. */
const ERRANDS_AT_ONCE = 3;

export interface WorkspaceHost extends Pick<Host, 'startWorker'> {
  connect(): SupabaseClient;
  fetchSource(task: SourceOrders['task'], id: string): Promise<void>;
  outside: Outside;
  log: Log;
}

/** One workspace's jobs, which share a client and so each dataset's rows. */
export class WorkspaceJobs {
  readonly #client: Client;
  readonly #publisher: Publisher;
  readonly #context: JobContext;
  readonly #alerts: AlertWatcher;
  readonly #pulls: Errands<string>;
  readonly #previews: Errands<string>;
  readonly #recordings: Errands<RecordingJob>;
  readonly #digests: Errands<DigestJob>;
  readonly #snapshots: Errands<string>;
  #courier: Promise<Courier> | undefined;
  #clockSkew = 0;

  constructor({ id: lease, workspace }: Lease, host: WorkspaceHost) {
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

    const { outside, log } = host;
    const context = (this.#context = { client: this.#client, workspace, lease, outside, log });
    this.#alerts = new AlertWatcher(context, () => this.#deliver());
    this.#pulls = new Errands((id) => host.fetchSource('pull', id), ERRANDS_AT_ONCE, log);
    this.#previews = new Errands((id) => host.fetchSource('preview', id), ERRANDS_AT_ONCE, log);
    this.#recordings = new Errands((job) => recordHistory(context, job), ERRANDS_AT_ONCE, log);
    this.#digests = new Errands(
      (job) => sendDigest(context, job).then(() => this.#deliver()),
      ERRANDS_AT_ONCE,
      log,
    );
    this.#snapshots = new Errands((id) => storeSnapshot(context, id), 1, log);
  }

  follow({ lease, clockSkew, isLean }: Omit<Orders, 'backend' | 'outside'>): void {
    const hasJumped = Math.abs(clockSkew - this.#clockSkew) > CLOCK_JITTER_MS;
    this.#clockSkew = clockSkew;
    if (hasJumped) this.#client.events.emit('resume');
    this.#client.setCalendar(lease.calendar);
    this.#publisher.serve(lease.audiences?.filter((job) => job.isWatched || !isLean) ?? []);
    this.#alerts.serve(lease.alerts === true, isLean);
    // One that is ready saves an alert's first message the wait.
    if (lease.messages || (lease.alerts && !this.#courier)) this.#deliver();
    this.#pulls.take(lease.pulls);
    this.#previews.take(lease.previews);
    this.#recordings.take(lease.recordings, ({ id }) => id);
    this.#digests.take(lease.digests, ({ id }) => id);
    if (!isLean) this.#snapshots.take(lease.snapshots);
  }

  stop(): void {
    this.#publisher.stop();
    this.#alerts.stop();
    void this.#courier?.then((courier) => courier.stop());
    this.#client.stop();
  }

  /** Its code is large, and most workspaces only publish. */
  #deliver(): void {
    this.#courier ??= import('./destinations/courier.ts').then(
      ({ Courier }) => new Courier(this.#context),
    );
    void this.#courier.then((courier) => courier.wake());
  }
}
