import type { OutgoingMessage } from '../../model/message.ts';
import type { Sender } from './contract.ts';
import { discord } from './discord/send.ts';
import { email } from './email/send.ts';
import { slack } from './slack/send.ts';
import { teams } from './teams/send.ts';
import { webhook } from './webhook/send.ts';

/** The database itself delivers to an inbox and to the wall. */
export const SENDERS: Record<OutgoingMessage['destination']['kind'], Sender> = {
  discord,
  email,
  slack,
  teams,
  webhook,
};
