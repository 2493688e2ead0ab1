import { EventEmitter, once } from 'node:events';
import pRetry from 'p-retry';
import type { Launch } from '../backend/context.ts';
import type { Call, Endpoint, Operation } from '../backend/protocol.ts';
import type { Secrets } from '../data-folder.ts';
import { isDiskFull } from '../disk-space.ts';
import { log } from '../log.ts';
import type { Authority } from '../realtime/access.ts';
import type { Rights } from '../realtime/store.ts';
import type { Claims } from '../tokens.ts';
import { type BackendEvents, BackendProcess } from './backend-process.ts';

const WAIT_FOR_RESTART_MS = 8000;
const WAIT_FOR_RELOAD_MS = 120_000;

/** Keeps one backend process running. */
export class Supervisor implements Authority {
  readonly events = new EventEmitter<BackendEvents>();
  readonly #launch: Launch;
  readonly #restarts = new EventEmitter<{ ready: [] }>().setMaxListeners(0);
  readonly #stopping = new AbortController();
  #process: BackendProcess;
  #endpoint: Endpoint | undefined;
  #secrets: Secrets | undefined;

  constructor(launch: Launch) {
    this.#launch = launch;
    this.#process = new BackendProcess(launch, this.events);
  }

  /** Rejects, and does not try again, if the first start fails. */
  async started(): Promise<void> {
    await this.#adopt();
    void this.#keepRunning();
  }

  get secrets(): Secrets {
    if (!this.#secrets) throw new Error('The backend has not started');
    return this.#secrets;
  }

  /** A full disk comes first, since it also stops the database. */
  async health(): Promise<'ok' | 'disk full' | 'no database'> {
    if (await isDiskFull(this.#launch.folder.root)) return 'disk full';
    return this.#process.hasDatabase ? 'ok' : 'no database';
  }

  /** Waits a little for a restart, so that a short one goes unnoticed. */
  async endpoint(): Promise<Endpoint> {
    const signal = this.#endpoint ? undefined : AbortSignal.timeout(WAIT_FOR_RESTART_MS);
    while (!this.#endpoint) await once(this.#restarts, 'ready', { signal });
    return this.#endpoint;
  }

  readonly call = (async (name: Operation, ...args: unknown[]) => {
    await this.endpoint();
    const result = await this.#process.call(name, args);
    if (name === 'restore') await this.#restart();
    return result;
  }) as Call;

  rightsOn(topic: string, claims: Claims): Promise<Rights> {
    return this.call('rightsOn', topic, claims);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#process.stop();
  }

  /** A backend reads the schema and the secrets only when it starts. */
  async #restart(): Promise<void> {
    const signal = AbortSignal.timeout(WAIT_FOR_RELOAD_MS);
    this.#endpoint = undefined;
    await Promise.all([once(this.#restarts, 'ready', { signal }), this.#process.stop()]);
  }

  /** Puts the present process to use. If it cannot start, rejects once it has ended. */
  async #adopt(): Promise<void> {
    try {
      this.#endpoint = await this.#process.ready;
    } catch (error) {
      await this.#process.ended;
      throw error;
    }
    this.#secrets = this.#endpoint.secrets;
    this.#restarts.emit('ready');
  }

  async #keepRunning(): Promise<void> {
    const { signal } = this.#stopping;
    const startAgain = async (): Promise<void> => {
      log.info('Restarting the backend');
      this.#process = new BackendProcess(this.#launch, this.events);
      await this.#adopt();
      this.events.emit('missed');
    };
    while (!signal.aborted) {
      await this.#process.ended;
      this.#endpoint = undefined;
      await pRetry(startAgain, {
        signal,
        retries: Infinity,
        minTimeout: 500,
        maxTimeout: 10_000,
        onFailedAttempt({ error }) {
          if (!signal.aborted) log.error({ err: error }, 'The backend could not start');
        },
      }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    }
  }
}
