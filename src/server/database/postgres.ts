import postgres from 'postgres';
import { codeOf, messageOf, OperatorError } from '../errors.ts';
import type { Database, Result, Session } from './database.ts';
import { VALUE_TYPES } from './value-types.ts';

export function sessionOn(connection: Pick<postgres.Sql, 'unsafe'>): Session {
  return {
    async query<Row>(sql: string, parameters: readonly unknown[] = []): Promise<Result<Row>> {
      const values = parameters as postgres.ParameterOrJSON<never>[];
      const rows = await connection.unsafe<Row[]>(sql, values);
      return { rows: [...rows], count: rows.count ?? 0 };
    },
    async script(sql) {
      const result: unknown[] = await connection.unsafe(sql);
      const last = result.at(-1);
      return Array.isArray(last) ? [...(last as unknown[])] : [...result];
    },
  };
}

function endsConnection(error: unknown): boolean {
  if (error instanceof postgres.PostgresError) return error.severity !== 'ERROR';
  return /^(CONNECTION_|ECONN|EPIPE|ETIMEDOUT)/.test(codeOf(error) ?? '');
}

/**
 * The driver crashes the process if a transaction writes to a connection that has closed, even its
 * own ROLLBACK. So once the connection is lost, nothing more is sent and the callback never returns.
 */
async function transact<T>(pool: postgres.Sql, work: (session: Session) => Promise<T>): Promise<T> {
  let loss: unknown;
  async function guarded<Answer>(send: () => Promise<Answer>): Promise<Answer> {
    if (loss) throw loss;
    return send().catch((error: unknown) => {
      if (endsConnection(error)) loss = error;
      throw error;
    });
  }
  const stallIfLost = (): Promise<never> | undefined => (loss ? new Promise(() => {}) : undefined);

  try {
    const { result } = await pool.begin(async (tx) => {
      const direct = sessionOn(tx);
      const session: Session = {
        query: (sql, parameters) => guarded(() => direct.query(sql, parameters)),
        script: (sql) => guarded(() => direct.script(sql)),
      };
      // Boxed, because the driver would await each element of an array.
      return { result: await work(session).finally(stallIfLost) };
    });
    return result;
  } catch (error) {
    loss ??= error;
    throw error;
  }
}

export async function openPostgres(url: string, statementSeconds: number): Promise<Database> {
  const pool = postgres(url, {
    onnotice: () => {},
    connect_timeout: 10,
    backoff: (attempts) => Math.min(0.05 * attempts, 0.5),
    connection: { TimeZone: 'UTC', statement_timeout: statementSeconds * 1000 },
    types: Object.fromEntries(
      VALUE_TYPES.map(([id, type]) => [`type${id}`, { to: id, from: [id], ...type }]),
    ),
  });
  try {
    await pool.unsafe('select 1');
  } catch (error) {
    throw new OperatorError(`Cannot connect to DATABASE_URL: ${messageOf(error)}`);
  }

  return {
    kind: 'postgres',
    ...sessionOn(pool),
    transaction: (work) => transact(pool, work),
    givingWay: (work) => work(),
    async listen(channel, listener) {
      let listenedBefore = false;
      await pool.listen(
        channel,
        (payload) => listener.onNotice(payload),
        () => {
          if (listenedBefore) listener.onResume();
          listenedBefore = true;
        },
      );
    },
    close: () => pool.end({ timeout: 5 }),
  };
}
