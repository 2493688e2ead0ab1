import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { ensureSecrets, randomSecret } from '../data-folder.ts';
import type { Database } from '../database/database.ts';
import { keepUp } from '../database/upkeep.ts';
import { createLite } from '../lite/app.ts';
import { createDirectRpc } from '../lite/direct-rpc.ts';
import { followMessages, pruneMessages, rightsOn } from '../realtime/store.ts';
import { isSameSecret } from '../tokens.ts';
import { createResumableUploads } from '../uploads/resumable.ts';
import type { Context, Launch } from './context.ts';
import { every, maintain } from './maintenance.ts';
import { migrate } from './open-database.ts';
import { type Endpoint, type Operations, PASS_HEADER } from './protocol.ts';
import { createRoutes } from './routes.ts';
import { keepPulse, tell, whileBusy } from './supervision.ts';

export interface Backend {
  endpoint: Endpoint;
  operations: Operations;
}

async function listen(routes: Hono, pass: string): Promise<number> {
  const handle = getRequestListener(routes.fetch, { overrideGlobalObjects: false });
  // The front process sets the time limits and decides when a connection ends.
  const server = http.createServer(
    { keepAliveTimeout: 0, requestTimeout: 0 },
    (request, response) => {
      if (isSameSecret(String(request.headers[PASS_HEADER]), pass)) void handle(request, response);
      else response.writeHead(403).end();
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

function createOperations({ database }: Context): Operations {
  return {
    rightsOn: (topic, claims) => rightsOn(database, topic, claims),
    sql: async (text, parameters) =>
      parameters ? (await database.query(text, parameters)).rows : database.script(text),
  };
}

export async function startBackend(launch: Launch, database: Database): Promise<Backend> {
  const { folder, settings } = launch;
  const context: Context = { ...launch, database, secrets: await ensureSecrets(folder) };
  await migrate(context);

  const lite = createLite(context);
  const rpc = await createDirectRpc(database);
  const uploads = createResumableUploads(context, lite);
  const pass = randomSecret();
  const port = await listen(createRoutes(context, { lite, rpc, uploads: uploads.fetch }), pass);

  await followMessages(database, {
    deliver: (messages) => void tell({ type: 'messages', messages }),
    missed: () => void tell({ type: 'missed' }),
  });
  void keepPulse(database);

  const period = settings.MAINTAIN_SECONDS;
  every(period, 'maintain()', () => maintain(context, lite));
  every(period, 'Pruning messages', () => pruneMessages(database));
  every(period, 'Removing expired uploads', () => uploads.removeExpired());
  if (database.kind === 'pglite') {
    every(Math.min(period, 5), 'Database upkeep', () => whileBusy(() => keepUp(database)));
  }
  return {
    endpoint: { port, pass, secrets: context.secrets },
    operations: createOperations(context),
  };
}
