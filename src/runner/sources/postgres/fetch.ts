import { once } from 'node:events';
import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import postgres from 'postgres';
import { asFailure, OutsideFailure } from '../../outbound/failure.ts';
import { parseAddress, tooMuchFrom } from '../../outbound/guard.ts';
import { PULL_LIMITS, type Fetcher } from '../contract.ts';

const ROWS_PER_FETCH = 5000;
const CONNECT_SECONDS = 15;
const WATCH_MS = 100;

/** The library's types lack an option that it documents. */
type Options = postgres.Options<never> & { socket: () => Promise<Socket> };

const SSL_MODES: Record<string, Options['ssl']> = {
  disable: false,
  require: 'require',
  'verify-ca': 'verify-full',
  'verify-full': 'verify-full',
};

const OID = { bool: 16, json: [114, 3802], numbers: [20, 21, 23, 700, 701, 1700] };

/** A cell as JSON, from PostgreSQL's own text, so that no long id or exact amount is rounded on the way. */
function jsonOf(cell: Buffer | null, type: number): string {
  if (cell === null) return 'null';
  const text = String(cell);
  if (type === OID.bool) return String(text === 't');
  const isJson = OID.json.includes(type) || (OID.numbers.includes(type) && /^-?\d/.test(text));
  return isJson ? text : JSON.stringify(text);
}

/** Every option is given, since the library would take a missing one from the runner's environment. */
function optionsFor(url: URL, socket: () => Promise<Socket>): Options {
  const user = unescape(url.username) || 'postgres';
  return {
    host: url.hostname,
    port: Number(url.port || 5432),
    user,
    password: () => unescape(url.password),
    database: unescape(url.pathname.slice(1)) || user,
    ssl: SSL_MODES[url.searchParams.get('sslmode') ?? ''] ?? 'prefer',
    max: 1,
    prepare: false,
    fetch_types: false,
    connect_timeout: CONNECT_SECONDS,
    onnotice() {},
    connection: { application_name: 'Tallywall' },
    socket,
  };
}

async function rowsOf(sql: postgres.Sql, query: string): Promise<string[]> {
  const lines: string[] = [];
  await sql.unsafe(`
    begin read only; set local statement_timeout = ${PULL_LIMITS.ms};
    set local timezone = 'UTC'; set local datestyle = 'ISO'`);
  // A cursor is one prepared statement, so the text cannot commit and go on to write.
  const statement = sql.unsafe(query);
  void statement.raw();
  let columns: postgres.ColumnList<string> | undefined;
  for await (const batch of statement.cursor(ROWS_PER_FETCH)) {
    // Only the first batch describes them.
    columns ??= (batch as unknown as postgres.RowList<postgres.Row[]>).columns;
    const names = columns.map(({ name }) => JSON.stringify(name));
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated)
      throw new OutsideFailure(`The query has two columns named ${repeated}. Rename one with AS.`);
    for (const row of batch) {
      const cells = columns.map(
        ({ type }, index) => `${names[index]}:${jsonOf(row[index] as Buffer | null, type)}`,
      );
      lines.push(`{${cells.join()}}`);
    }
  }
  return lines;
}

export const fetchPostgres: Fetcher = async ({ url, query = '' }, { guard, signal }) => {
  const address = parseAddress(url);
  // The rest of a password with a slash in it would be taken for a host, and named in an error.
  if (/@/.test(address.pathname + address.search + address.hash) || !address.hostname) {
    throw new OutsideFailure(
      'The address cannot be read. In a password, write / as %2F, ? as %3F and # as %23.',
    );
  }
  const { promise: stopped, reject: stop } = deferred();
  let socket: Socket | undefined;
  const sql = postgres(
    optionsFor(address, async () => {
      try {
        socket = guard.connect(address.hostname, Number(address.port || 5432));
        await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_SECONDS * 1000) });
        return Object.assign(socket, { host: address.hostname });
      } catch (error) {
        stop(error);
        throw error;
      }
    }),
  );
  const watch = setInterval(() => {
    if (signal.aborted) stop(signal.reason);
    if ((socket?.bytesRead ?? 0) > PULL_LIMITS.bytes)
      stop(tooMuchFrom(address.host, PULL_LIMITS.bytes));
  }, WATCH_MS);

  try {
    const lines = await Promise.race([rowsOf(sql, query), stopped]);
    return {
      name: `${sql.options.database}.json`,
      bytes: Buffer.from(`[\n${lines.join(',\n')}\n]`),
    };
  } catch (error) {
    if (!(error instanceof postgres.PostgresError)) throw asFailure(error, address.host);
    const isLogin = error.code.startsWith('28');
    throw new OutsideFailure(
      isLogin ? `${address.host} turned down the login.` : `PostgreSQL says: ${error.message}.`,
    );
  } finally {
    clearInterval(watch);
    await sql.end({ timeout: 0 });
    socket?.destroy();
  }
};

function deferred(): { promise: Promise<never>; reject: (reason: unknown) => void } {
  let reject!: (reason: unknown) => void;
  const promise = new Promise<never>((_, fail) => (reject = fail));
  return { promise, reject };
}
