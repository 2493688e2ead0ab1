import type { IdSpan } from './row.ts';

/** How far a copy of a stream has got. Restoring a backup starts a new epoch. */
export interface Position {
  epoch: string;
  seq: number;
}

export interface Change {
  seq: number;
  /** The user who made it. */
  actor: string | null;
  /** The id that the client gave the write. */
  mutation: string | null;
  /** Too much changed to describe: load everything again, or only `spans` if there are any. */
  reload?: true;
  spans?: IdSpan[];
}

/** What `read_changes` answers. */
export interface ChangePage<C extends Change> extends Position {
  topic: string;
  changes: C[];
  /** In place of them, all that the stream holds, as one change. */
  whole?: C;
  more?: ChangeMessage<C>['more'];
}

/** What a stream's topic carries. */
export interface ChangeMessage<C extends Change> extends Position {
  /** Left out when it is too large for a message. */
  change?: C;
  /** The stream has spent its budget, so changes that follow shortly send no message. */
  more?: true;
}

export interface Entity {
  id: string;
}

/** A change to a workspace or board: whole rows by view and id, and null for one that is gone. */
export interface EntityChange extends Change {
  entities: Record<string, Record<string, Entity | null>>;
}
