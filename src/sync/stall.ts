import { newId } from '../model/id.ts';
import type { Edit, Outcome } from './edit.ts';
import { Refusal, UnknownFunction } from './errors.ts';
import type { Transport } from './transport.ts';

const STUCK_AFTER_TRIES = 2;
/** Patience runs out once both of these have passed. */
const PATIENCE = { ms: 60_000, tries: 4 };
const GAVE_UP = 'The server kept failing to save it.';

/** Which later edits wait for a stuck one: all on its stream, or only those that make its call. */
export type Blockage = 'stream' | 'call';

export function blocks(stuck: Edit, blockage: Blockage | undefined, later: Edit): boolean {
  if (stuck.stream !== later.stream) return false;
  return blockage === 'stream' || (blockage === 'call' && callOf(stuck) === callOf(later));
}

function callOf(edit: Edit): string {
  return 'call' in edit ? edit.call : 'edit_records';
}

/**
 * A withdrawn edit is answered with nothing. It is sent again if the answer to withdrawing it was
 * lost, or by a tab that had not heard.
 */
export function unlessWithdrawn<Answer>(answer: Answer): Answer {
  if (answer === null) throw new Refusal(410, GAVE_UP);
  return answer;
}

/** Tells an edit that cannot get through from an outage, in which every edit waits without end. */
export class Stall {
  readonly #transport: Transport;
  readonly #now: () => number;
  /** The tries that have failed in one way since the last outage. */
  #run: { since: number; tries: number; isEarly: boolean } | undefined;

  constructor(transport: Transport, now: () => number) {
    this.#transport = transport;
    this.#now = now;
  }

  /** After a failed try: what the edit may hold up if it is stuck, or its outcome if given up. */
  async judge(edit: Edit, error: unknown): Promise<{ blockage?: Blockage; outcome?: Outcome }> {
    // The site was published ahead of its migration, for which the edit waits however long it takes.
    const isEarly = error instanceof UnknownFunction;
    if (!isEarly && !(await this.#withdraw(newId()))) {
      this.#run = undefined;
      return {};
    }
    if (this.#run?.isEarly !== isEarly) this.#run = { since: this.#now(), tries: 0, isEarly };
    const tries = ++this.#run.tries;
    if (tries < STUCK_AFTER_TRIES) return {};
    const isPatient = tries < PATIENCE.tries || this.#now() - this.#run.since < PATIENCE.ms;
    if (isPatient) return { blockage: 'stream' };
    if (isEarly) return { blockage: 'call' };
    return (await this.#withdraw(edit.id))
      ? { outcome: { unsaved: { message: GAVE_UP, edit } } }
      : { blockage: 'stream' };
  }

  /** True once the id can no longer apply. For a new id, that shows that writes get through. */
  #withdraw(mutation: string): Promise<boolean> {
    return this.#transport.call('withdraw_mutation', { mutation }).catch(() => false);
  }
}
