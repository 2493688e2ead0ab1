import { setTimeout as sleep } from 'node:timers/promises';
import type { OutgoingMessage } from '../../model/message.ts';
import { HOUR, MINUTE } from '../../model/zone.ts';
import type { JobContext } from '../job-context.ts';
import { Loop } from '../loop.ts';
import { asFailure } from '../outbound/failure.ts';
import { Guard } from '../outbound/guard.ts';
import type { Undelivered } from './contract.ts';
import { SENDERS } from './list.ts';

/** After each failure in turn. The last is kept up until the database gives up, after a day. */
const RETRY_MS = [2000, 5000, 15_000, MINUTE, 5 * MINUTE, 15 * MINUTE];

/** Delivers a workspace's waiting messages. No destination waits for another. */
export class Courier {
  readonly #context: JobContext;
  readonly #guard: Guard;
  readonly #loop: Loop;
  /** The destinations that are being sent to, and those that have been since the last reading. */
  readonly #busy = new Set<string>();
  #finished: string[] = [];

  constructor(context: JobContext) {
    this.#context = context;
    this.#guard = new Guard(context.outside.allowed);
    this.#loop = new Loop(() => this.#round(), context.log, 'Could not read the waiting messages');
  }

  wake(): void {
    this.#loop.wake();
  }

  stop(): void {
    this.#loop.stop();
  }

  async #round(): Promise<number> {
    const { client, lease } = this.#context;
    // Only a reading that began after a message was settled is sure not to have it again.
    for (const destination of this.#finished.splice(0)) this.#busy.delete(destination);
    const next = await client.request('read_next_messages', { lease });
    const free = next.filter(({ destination }) => !this.#busy.has(destination.id));
    for (const message of free.filter(({ waitMs }) => waitMs === 0)) void this.#deliver(message);
    return Math.min(...free.map(({ waitMs }) => waitMs || Infinity));
  }

  async #deliver(message: OutgoingMessage): Promise<void> {
    const { client, lease, log } = this.#context;
    const { id, attempts, destination } = message;
    this.#busy.add(destination.id);
    const undelivered = await this.#send(message);
    const failure = undelivered && {
      problem: undelivered.problem,
      isGone: undelivered.isGone,
      retryMs: undelivered.isFinal ? undefined : pauseAfter(attempts, undelivered.retryMs),
    };
    if (failure) log.warn({ destination: destination.id, ...failure }, 'A message did not arrive');
    await client
      .request('settle_message', { lease, message: id, attempts, failure })
      .catch((error: unknown) => {
        log.warn({ error: String(error) }, 'Could not settle a message');
        return sleep(RETRY_MS.at(-1));
      });
    await sleep(SENDERS[destination.kind].restMs);
    this.#finished.push(destination.id);
    this.wake();
  }

  async #send(message: OutgoingMessage): Promise<Undelivered | undefined> {
    const { outside } = this.#context;
    const { path, stopPath } = message.content;
    const links = {
      link: outside.siteUrl + path,
      stopLink: stopPath && outside.siteUrl + stopPath,
    };
    try {
      return await SENDERS[message.destination.kind].send(
        { ...message, ...links },
        this.#guard,
        outside,
      );
    } catch (error) {
      return { problem: asFailure(error, 'The destination').message };
    }
  }
}

function pauseAfter(attempts: number, askedMs = 0): number {
  return Math.max(RETRY_MS[attempts] ?? RETRY_MS.at(-1)!, Math.min(askedMs, HOUR));
}
