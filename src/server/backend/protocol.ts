/** What the front process and the backend process say to each other. */
import type { Restored } from '../backup/restore.ts';
import type { Secrets } from '../data-folder.ts';
import type { Failure } from '../errors.ts';
import type { UserOperations } from '../auth/admin-users.ts';
import type { Rights, StoredMessage } from '../realtime/store.ts';
import type { Claims } from '../tokens.ts';
import type { Launch } from './context.ts';

/** The backend listens on loopback, and answers only requests that carry its pass. */
export interface Endpoint {
  port: number;
  pass: string;
  secrets: Secrets;
}

export const PASS_HEADER = 'x-tallywall-pass';
export const CLIENT_ADDRESS_HEADER = 'x-tallywall-client';

export interface Operations extends UserOperations {
  rightsOn(topic: string, claims: Claims): Promise<Rights>;
  /** Runs as the database's owner. Without parameters, of several statements the last answers. */
  sql(text: string, parameters?: unknown[]): Promise<unknown[]>;
  /** Archives change hands by name, in the data folder's scratch folder unless given another. */
  backUp(scratch?: string): Promise<string>;
  restore(name: string, force: boolean): Promise<Restored>;
}

export type Operation = keyof Operations;
export type Call = <Name extends Operation>(
  name: Name,
  ...args: Parameters<Operations[Name]>
) => ReturnType<Operations[Name]>;

export type ToBackend =
  | { type: 'start'; launch: Launch }
  | { type: 'call'; id: number; name: Operation; args: unknown[] }
  | { type: 'stop' };

export type FromBackend =
  | { type: 'ready'; endpoint: Endpoint }
  | { type: 'failed'; failure: Failure }
  | { type: 'answer'; id: number; result?: unknown; failure?: Failure }
  | { type: 'pulse'; hasDatabase: boolean }
  /** Long work of the server's own has begun or ended, during which silence is no hang. */
  | { type: 'busy'; isBusy: boolean }
  | { type: 'messages'; messages: StoredMessage[] }
  /** These sessions have ended, so their sockets must close. */
  | { type: 'signedOut'; ids: string[] }
  /** Messages were lost, so sockets must reconnect. */
  | { type: 'missed' };
