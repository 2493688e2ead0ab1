import { newId } from '../model/id.ts';
import type { ClaimedWork } from '../model/runner.ts';
import { isLoginRefused } from '../sync/errors.ts';
import { backoffMs, Sleeper } from '../sync/retry.ts';
import { supabaseTransport } from '../sync/supabase-transport.ts';
import type { Transport } from '../sync/transport.ts';
import { connect, type BackendAddress } from './backend.ts';
import type { Log, Outside } from './protocol.ts';
import { WorkspaceProcess } from './workspace-process.ts';

/** A third of a lease. */
const CHECK_IN_MS = 5000;
/** Many things can wake a runner at once. */
const SHORTEST_PAUSE_MS = 50;
const WATCH_MS = 500;
const MB = 1024 * 1024;
/** Past this share of its budget, a runner takes no more workspaces. */
const CROWDED = 0.6;
/** After that, or after a workspace has failed, only what is being watched is held for a time. */
const LEAN_FOR_MS = 30 * 60_000;

export interface RunnerOptions {
  backend: BackendAddress;
  outside: Outside;
  /** For all its workspaces together. */
  memoryMb: number;
  /** A workspace that gives no sign of life for this long is stopped. */
  hangSeconds: number;
  log: Log;
}

function isRecent(time = -Infinity): boolean {
  return Date.now() - time < LEAN_FOR_MS;
}

/** Holds leases, and keeps a process running for each, so that no workspace can stop another. */
export class Runner {
  readonly #id = newId();
  readonly #options: RunnerOptions;
  readonly #transport: Transport;
  readonly #sleeper = new Sleeper();
  /** By lease. */
  readonly #processes = new Map<string, WorkspaceProcess>();
  /** When each workspace was last given up. */
  readonly #failedAt = new Map<string, number>();
  #crowdedAt = -Infinity;
  #isWoken = false;
  #isStopping = false;

  constructor(options: RunnerOptions) {
    this.#options = options;
    this.#transport = supabaseTransport(connect(options.backend));
  }

  /** Works until `stop`, through any outage. Rejects if the backend turns its key down. */
  async run(): Promise<void> {
    const { log, backend, memoryMb } = this.#options;
    const wake = (): void => this.#wake();
    const leaveTopic = this.#transport.listen('runners', { onMessage: wake, onJoined: wake });
    const watch = setInterval(() => this.#stopTheGreedy(), WATCH_MS);
    log.info({ runner: this.#id, url: backend.url, memoryMb }, 'The runner has started');
    try {
      await this.#keepCheckingIn();
      const timeout = AbortSignal.timeout(CHECK_IN_MS);
      await this.#transport.call('stop_runner', { runner: this.#id }, timeout).catch(() => {});
    } finally {
      leaveTopic();
      clearInterval(watch);
      for (const lease of this.#processes.keys()) this.#end(lease);
    }
  }

  stop(): void {
    this.#isStopping = true;
    this.#wake();
  }

  async #keepCheckingIn(): Promise<void> {
    const { log } = this.#options;
    for (let failures = 0; !this.#isStopping;) {
      this.#isWoken = false;
      try {
        const args = { runner: this.#id, has_room: !this.#isCrowded() };
        const work = await this.#transport.call('claim_work', args);
        this.#adopt(work);
        this.#isWoken ||= work.more;
        if (failures > 0) log.info({}, 'The runner has reached the backend again');
        failures = 0;
      } catch (err) {
        if (isLoginRefused(err)) throw err;
        if (failures++ === 0) log.warn({ err }, 'The runner cannot check in');
      }
      await new Sleeper().sleep(SHORTEST_PAUSE_MS);
      const pause = failures > 0 ? Math.min(backoffMs(failures), CHECK_IN_MS) : CHECK_IN_MS;
      if (!this.#isWoken) await this.#sleeper.sleep(pause);
    }
  }

  #adopt({ leases, now }: ClaimedWork): void {
    const { backend, outside, log } = this.#options;
    for (const lease of this.#processes.keys()) {
      if (!leases.some(({ id }) => id === lease)) this.#end(lease);
    }
    // The answer may have been slow, so a small difference says nothing about the clocks.
    const clockSkew = Math.abs(now - Date.now()) < CHECK_IN_MS ? 0 : now - Date.now();
    if (this.#isCrowded()) this.#crowdedAt = Date.now();

    for (const lease of leases) {
      const { id, workspace } = lease;
      if (!this.#processes.has(id)) {
        log.info({ workspace }, 'Took on a workspace');
        const onEnded = (how: string): void => this.#giveUp(id, `Its process ended (${how}).`);
        this.#processes.set(id, new WorkspaceProcess(workspace, { ...this.#options, onEnded }));
      }
      const isLean = isRecent(this.#crowdedAt) || isRecent(this.#failedAt.get(workspace));
      this.#processes.get(id)?.send({ backend, outside, lease, clockSkew, isLean });
    }
  }

  #stopTheGreedy(): void {
    const { memoryMb, hangSeconds } = this.#options;
    for (const [lease, process] of this.#processes) {
      if (process.countSilence(WATCH_MS) <= hangSeconds * 1000) continue;
      this.#giveUp(lease, `Its work did not finish within ${hangSeconds} seconds.`);
    }
    if (this.#bytesInUse() <= memoryMb * MB) return;
    const [largest] = [...this.#processes].toSorted(([, a], [, b]) => b.bytes - a.bytes);
    const problem = `Its datasets need more than the runner’s ${memoryMb} MB of memory.`;
    if (largest) this.#giveUp(largest[0], problem);
  }

  /** A workspace gets a second try at once, with only what is being watched. Then it must rest. */
  #giveUp(lease: string, problem: string): void {
    const workspace = this.#processes.get(lease)?.workspace;
    if (!workspace) return;
    this.#options.log.warn({ workspace, problem }, 'Gave up on a workspace');
    const hasFailedBefore = isRecent(this.#failedAt.get(workspace));
    this.#failedAt.set(workspace, Date.now());
    this.#end(lease);
    this.#transport
      .call('release_lease', { lease, problem: hasFailedBefore ? problem : null })
      .then(
        () => this.#wake(),
        () => {},
      );
  }

  #end(lease: string): void {
    this.#processes.get(lease)?.end();
    this.#processes.delete(lease);
  }

  #isCrowded(): boolean {
    return this.#bytesInUse() > this.#options.memoryMb * MB * CROWDED;
  }

  #bytesInUse(): number {
    return [...this.#processes.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  #wake(): void {
    this.#isWoken = true;
    this.#sleeper.wake();
  }
}
