import fs from 'node:fs';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { pgcrypto } from '@electric-sql/pglite/contrib/pgcrypto';
import { flush } from '../durable-files.ts';
import { OperatorError } from '../errors.ts';
import type { Database, Result, Session } from './database.ts';
import { connectDisk, DURABLE_START_PARAMETERS } from './pglite-disk.ts';
import { slowLane } from './slow-lane.ts';
import { VALUE_TYPES } from './value-types.ts';

/** The PostgreSQL release inside the pinned PGlite. No other can open its files. */
const POSTGRES_MAJOR = '19';

export function sessionOn(connection: Pick<PGlite, 'query' | 'exec'>): Session {
  return {
    async query<Row>(sql: string, parameters: readonly unknown[] = []): Promise<Result<Row>> {
      const { rows, affectedRows } = await connection.query<Row>(sql, [...parameters]);
      return { rows, count: affectedRows ?? 0 };
    },
    async script(sql) {
      return (await connection.exec(sql)).at(-1)?.rows ?? [];
    },
  };
}

function start(directory: string): Promise<PGlite> {
  return PGlite.create({
    dataDir: directory,
    extensions: { pgcrypto },
    startParams: [...DURABLE_START_PARAMETERS, '-c', 'timezone=UTC'],
    parsers: Object.fromEntries(VALUE_TYPES.map(([id, type]) => [id, type.parse])),
    serializers: Object.fromEntries(VALUE_TYPES.map(([id, type]) => [id, type.serialize])),
  });
}

/** Builds the database beside its place, so that an interrupted first start leaves no half. */
async function create(directory: string): Promise<void> {
  const draft = `${directory}.part`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await start(draft)).close();
  for (const name of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' })) {
    flush(path.join(draft, name));
  }
  fs.renameSync(draft, directory);
  flush(path.dirname(directory));
}

function assertReadable(directory: string): void {
  const major = fs.readFileSync(path.join(directory, 'PG_VERSION'), 'utf8').trim();
  if (major === POSTGRES_MAJOR) return;
  throw new OperatorError(
    `${directory} holds PostgreSQL ${major} files, and this release reads ${POSTGRES_MAJOR}. ` +
      'Back it up with the release that made it, and restore that into a new data folder.',
  );
}

export async function openPglite(directory: string): Promise<Database> {
  if (!fs.existsSync(directory)) await create(directory);
  assertReadable(directory);
  const pglite = await start(directory);
  connectDisk(pglite);

  return {
    kind: 'pglite',
    ...sessionOn(pglite),
    transaction: (work) => pglite.transaction((tx) => work(sessionOn(tx))),
    givingWay: slowLane(),
    async listen(channel, listener) {
      await pglite.listen(channel, (payload) => listener.onNotice(payload));
    },
    close: () => pglite.close(),
  };
}
