import type { Client } from '../client/client.ts';
import type { Log, Outside } from './protocol.ts';

/** What each kind of a workspace's jobs works with. */
export interface JobContext {
  client: Client;
  workspace: string;
  lease: string;
  outside: Outside;
  log: Log;
}
