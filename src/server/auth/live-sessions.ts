import type { Session } from '../database/database.ts';
import type { Claims } from '../tokens.ts';

const EXISTING = `select id from auth.sessions where id = any (string_to_array($1, ',')::uuid[])`;

/**
 * An access token is refused as soon as its session ends, and not only when it expires. This knows
 * which sessions still exist, without a query for each request.
 */
export class LiveSessions {
  readonly #database: Session;
  readonly #onEnded: (sessions: string[]) => void;
  readonly #known = new Set<string>();

  constructor(database: Session, onEnded: (sessions: string[]) => void) {
    this.#database = database;
    this.#onEnded = onEnded;
  }

  /** An API key has no session, and so never ends. */
  async hasEnded({ session_id: id }: Claims): Promise<boolean> {
    if (id === undefined || this.#known.has(id)) return false;
    if (!(await this.#existing([id])).has(id)) return true;
    this.#known.add(id);
    return false;
  }

  /** Call this after anything that may have ended a session. */
  async review(): Promise<void> {
    const known = [...this.#known];
    const existing = await this.#existing(known);
    const ended = known.filter((id) => !existing.has(id));
    for (const id of ended) this.#known.delete(id);
    if (ended.length > 0) this.#onEnded(ended);
  }

  async #existing(ids: string[]): Promise<Set<string>> {
    const { rows } = await this.#database.query<{ id: string }>(EXISTING, [ids.join(',')]);
    return new Set(rows.map(({ id }) => id));
  }
}
