import { type ChildProcess, fork } from 'node:child_process';
import { EventEmitter } from 'node:events';
import path from 'node:path';
import type { Launch } from '../backend/context.ts';
import type { Endpoint, FromBackend, Operation, ToBackend } from '../backend/protocol.ts';
import { fromFailure } from '../errors.ts';
import { log } from '../log.ts';
import type { StoredMessage } from '../realtime/store.ts';

/** The bundle puts the backend's entry beside the file that this code ends up in. */
const ENTRY = path.join(import.meta.dirname, 'backend.js');
/** With the default, every few pages of rows that pass through set off a full collection. */
const ROOMY_HEAP = '--initial-old-space-size=192';
const BUSY_SECONDS = 30 * 60;
const STOP_WITHIN_MS = 15_000;

export interface BackendEvents {
  messages: [StoredMessage[]];
  signedOut: [sessions: string[]];
  missed: [];
}

interface Waiter<T> {
  resolve(value: T): void;
  reject(error: Error): void;
}

/** One life of the backend process, which ends early if it falls silent. */
export class BackendProcess {
  readonly ready: Promise<Endpoint>;
  readonly ended: Promise<void>;
  hasDatabase = false;
  readonly #child: ChildProcess;
  readonly #events: EventEmitter<BackendEvents>;
  readonly #hangSeconds: number;
  readonly #calls = new Map<number, Waiter<unknown>>();
  #starting?: Waiter<Endpoint>;
  #lastCall = 0;
  #busyTasks = 0;
  #silentSeconds = 0;

  constructor(launch: Launch, events: EventEmitter<BackendEvents>) {
    this.#events = events;
    this.#hangSeconds = launch.settings.HANG_SECONDS;
    this.#child = fork(ENTRY, {
      execArgv: [...process.execArgv, ROOMY_HEAP],
      serialization: 'advanced',
      stdio: ['ignore', 1, 2, 'ipc'],
    });
    this.#child.on('message', (message: FromBackend) => this.#receive(message));
    this.#child.on('error', (err) => log.error({ err }, 'Could not reach the backend process'));
    this.ready = new Promise((resolve, reject) => (this.#starting = { resolve, reject }));

    // Ticks are counted, not the clock, so that a machine that slept is not taken for a hang.
    const watch = setInterval(() => this.#countSilence(), 1000);
    this.ended = new Promise((resolve) => {
      this.#child.on('close', (code, signal) => {
        clearInterval(watch);
        this.hasDatabase = false;
        const error = new Error(`The backend process ended (${signal ?? `exit code ${code}`})`);
        for (const waiter of [this.#starting, ...this.#calls.values()]) waiter?.reject(error);
        resolve();
      });
    });
    this.#send({ type: 'start', launch });
  }

  call(name: Operation, args: unknown[]): Promise<unknown> {
    if (!this.#child.connected) return Promise.reject(new Error('The backend is restarting'));
    const id = ++this.#lastCall;
    this.#send({ type: 'call', id, name, args });
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
  }

  async stop(): Promise<void> {
    const deadline = setTimeout(() => this.#child.kill('SIGKILL'), STOP_WITHIN_MS);
    this.#send({ type: 'stop' });
    await this.ended;
    clearTimeout(deadline);
  }

  #send(message: ToBackend): void {
    // If the process has gone, its end rejects whoever waits for it.
    this.#child.send(message, () => {});
  }

  #countSilence(): void {
    const isExcused = this.#starting !== undefined || this.#busyTasks > 0;
    if (++this.#silentSeconds <= (isExcused ? BUSY_SECONDS : this.#hangSeconds)) return;
    log.error({ seconds: this.#silentSeconds }, 'The database has hung');
    this.#child.kill('SIGKILL');
  }

  #receive(message: FromBackend): void {
    switch (message.type) {
      case 'ready':
        log.debug({ pid: this.#child.pid }, 'The backend is ready');
        this.#starting?.resolve(message.endpoint);
        this.#starting = undefined;
        return this.#receive({ type: 'pulse', hasDatabase: true });
      case 'failed':
        return this.#starting?.reject(fromFailure(message.failure));
      case 'pulse':
        this.hasDatabase = message.hasDatabase;
        this.#silentSeconds = 0;
        return;
      case 'busy':
        this.#busyTasks += message.isBusy ? 1 : -1;
        if (!message.isBusy) this.#silentSeconds = 0;
        return;
      case 'answer': {
        const waiter = this.#calls.get(message.id);
        this.#calls.delete(message.id);
        if (message.failure) return waiter?.reject(fromFailure(message.failure));
        return waiter?.resolve(message.result);
      }
      case 'messages':
        return void this.#events.emit('messages', message.messages);
      case 'signedOut':
        return void this.#events.emit('signedOut', message.ids);
      case 'missed':
        return void this.#events.emit('missed');
    }
  }
}
