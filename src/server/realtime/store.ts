/** The database's side of Realtime: who may use a topic, and what `realtime.send` has sent. */
import type { Database } from '../database/database.ts';
import { log } from '../log.ts';
import type { Claims } from '../tokens.ts';

export interface Rights {
  readBroadcast: boolean;
  writeBroadcast: boolean;
  readPresence: boolean;
  writePresence: boolean;
}

export interface StoredMessage {
  id: string;
  topic: string;
  event: string;
  private: boolean;
  json: string;
}

const RIGHTS = `
  select
    realtime.probe($1, 'broadcast', false) as "readBroadcast",
    realtime.probe($1, 'broadcast', true) as "writeBroadcast",
    realtime.probe($1, 'presence', false) as "readPresence",
    realtime.probe($1, 'presence', true) as "writePresence"
  from set_config('request.jwt.claims', $2, true)`;

const MESSAGES = `
  select id, topic, coalesce(event, '') as event, coalesce(private, false) as private,
    coalesce(payload, '{}')::text as json
  from realtime.messages where id = any (string_to_array($1, ',')::uuid[])`;

export function rightsOn(database: Database, topic: string, claims: Claims): Promise<Rights> {
  return database.transaction(async (session) => {
    // The probes leave nothing behind, so their commit need not wait for the disk.
    await session.script('set local synchronous_commit = off');
    const { rows } = await session.query<Rights>(RIGHTS, [topic, JSON.stringify(claims)]);
    return rows[0] as Rights;
  });
}

export interface Audience {
  deliver(messages: StoredMessage[]): void;
  /** Some messages will never arrive. */
  missed(): void;
}

/** A notice is a whole message, or the id of one that is too large for that. */
const isWhole = (notice: string): boolean => notice.startsWith('{');

async function messagesIn(notices: string[], database: Database): Promise<StoredMessage[]> {
  const ids = notices.filter((notice) => !isWhole(notice)).join(',');
  const fetched = ids ? (await database.query<StoredMessage>(MESSAGES, [ids])).rows : [];
  return notices.flatMap((notice) =>
    isWhole(notice)
      ? (JSON.parse(notice) as StoredMessage)
      : fetched.filter(({ id }) => id === notice),
  );
}

/** Delivers what the database sends, in the order of its commits. */
export async function followMessages(database: Database, audience: Audience): Promise<void> {
  const waiting: string[] = [];
  let isDelivering = false;

  async function deliverWaiting(): Promise<void> {
    while (waiting.length > 0) {
      try {
        audience.deliver(await messagesIn(waiting.splice(0, 100), database));
      } catch (err) {
        log.warn({ err }, 'Could not fetch Realtime messages');
        audience.missed();
      }
    }
    isDelivering = false;
  }

  await database.listen('realtime_messages', {
    onResume: () => audience.missed(),
    onNotice(notice) {
      waiting.push(notice);
      if (!isDelivering) queueMicrotask(() => void deliverWaiting());
      isDelivering = true;
    },
  });
}

export async function pruneMessages(database: Database): Promise<void> {
  await database.query(
    `delete from realtime.messages where inserted_at < now() - interval '5 minutes'`,
  );
}
