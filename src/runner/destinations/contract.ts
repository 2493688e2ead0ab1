import type { OutgoingMessage } from '../../model/message.ts';
import type { Guard } from '../outbound/guard.ts';
import type { Outside } from '../protocol.ts';

/** Why a message did not arrive. */
export interface Undelivered {
  problem: string;
  /** Trying this message again will not help. */
  isFinal?: boolean;
  /** The destination wants no more at all. */
  isGone?: boolean;
  /** As long as the destination asked to be left alone. */
  retryMs?: number;
}

export interface Delivery extends OutgoingMessage {
  link: string;
  stopLink?: string;
}

export interface Sender {
  /** The least time between two messages to one destination. */
  restMs: number;
  /** Answers nothing if the message arrived. May throw an `OutsideFailure`, which is tried again. */
  send(delivery: Delivery, guard: Guard, outside: Outside): Promise<Undelivered | undefined>;
}
