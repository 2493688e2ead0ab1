import type { Claims } from '../tokens.ts';

export interface Result<Row> {
  rows: Row[];
  /** How many rows the statement changed. */
  count: number;
}

export interface Session {
  query<Row>(sql: string, parameters?: readonly unknown[]): Promise<Result<Row>>;
  /** Runs several statements, without parameters, and returns the rows of the last. */
  script(sql: string): Promise<unknown[]>;
}

export interface Listener {
  onNotice(payload: string): void;
  /** The connection was lost and is back, so notices may have been missed. */
  onResume(): void;
}

/** What the server needs of PGlite and of PostgreSQL. */
export interface Database extends Session {
  kind: 'pglite' | 'postgres';
  /** `work` must use only the session it is given: PGlite has one connection, which it holds. */
  transaction<T>(work: (session: Session) => Promise<T>): Promise<T>;
  /** For work that is known to take long: what arrives during one such goes before the next. */
  givingWay<T>(work: () => Promise<T>): Promise<T>;
  listen(channel: string, listener: Listener): Promise<void>;
  close(): Promise<void>;
}

export async function queryValue<T>(
  session: Session,
  sql: string,
  parameters?: readonly unknown[],
): Promise<T | undefined> {
  const { rows } = await session.query<Record<string, T>>(sql, parameters);
  return Object.values(rows[0] ?? {})[0];
}

export async function hasFunction(session: Session, signature: string): Promise<boolean> {
  const sql = 'select to_regprocedure($1::text) is not null';
  return (await queryValue(session, sql, [signature])) === true;
}

/** Takes the caller's role, claims and address until the transaction ends, as PostgREST does. */
async function actAs(session: Session, claims: Claims, address?: string): Promise<void> {
  await session.query(
    `select set_config('role', $1, true), set_config('request.jwt.claims', $2, true),
       set_config('request.headers', $3, true)`,
    [claims.role, JSON.stringify(claims), JSON.stringify({ 'x-forwarded-for': address })],
  );
}

export function asCaller<T>(
  database: Database,
  claims: Claims,
  work: (session: Session) => Promise<T>,
  address?: string,
): Promise<T> {
  return database.transaction(async (session) => {
    await actAs(session, claims, address);
    return work(session);
  });
}
