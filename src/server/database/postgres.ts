import postgres from 'postgres';
import { messageOf, OperatorError } from '../errors.ts';
import type { Database, Result, Session } from './database.ts';
import { VALUE_TYPES } from './value-types.ts';

function sessionOn(connection: Pick<postgres.Sql, 'unsafe'>): Session {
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

export async function openPostgres(url: string, statementSeconds: number): Promise<Database> {
  const pool = postgres(url, {
    onnotice: () => {},
    connect_timeout: 10,
    backoff: (attempts) => Math.min(0.1 * attempts, 2),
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
    async transaction(work) {
      // Boxed, because the driver would await each element of an array.
      const { result } = await pool.begin(async (tx) => ({ result: await work(sessionOn(tx)) }));
      return result;
    },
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
