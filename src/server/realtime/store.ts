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
  from unnest(string_to_array($1, ',')::uuid[]) with ordinality as notice(id, place)
  join realtime.messages using (id)
  order by place`;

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

/** Delivers what the database sends, in the order of its commits. */
export async function followMessages(database: Database, audience: Audience): Promise<void> {
  const waiting: string[] = [];
  let isFetching = false;

  async function fetchWaiting(): Promise<void> {
    while (waiting.length > 0) {
      try {
        const ids = waiting.splice(0, 100).join(',');
        audience.deliver((await database.query<StoredMessage>(MESSAGES, [ids])).rows);
      } catch (err) {
        log.warn({ err }, 'Could not fetch Realtime messages');
        audience.missed();
      }
    }
    isFetching = false;
  }

  await database.listen('realtime_messages', {
    onResume: () => audience.missed(),
    onNotice(id) {
      waiting.push(id);
      if (!isFetching) setImmediate(() => void fetchWaiting());
      isFetching = true;
    },
  });
}

export async function pruneMessages(database: Database): Promise<void> {
  await database.query(
    `delete from realtime.messages where inserted_at < now() - interval '5 minutes'`,
  );
}
