import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { finished } from 'node:stream/promises';
import type { Hono } from 'hono';
import { keepReserve } from '../backup/reserve.ts';
import { ensureSecrets, randomSecret } from '../data-folder.ts';
import type { Database } from '../database/database.ts';
import { createLite } from '../lite/app.ts';
import { createDirectRpc } from '../lite/direct-rpc.ts';
import { LiveSessions } from '../auth/live-sessions.ts';
import { createOutbox } from '../mail/outbox.ts';
import { followMessages } from '../realtime/store.ts';
import { requestListener } from '../request-listener.ts';
import { isSameSecret } from '../tokens.ts';
import { createResumableUploads } from '../uploads/resumable.ts';
import { startChores } from './chores.ts';
import type { Context, Launch } from './context.ts';
import { migrate } from './open-database.ts';
import { createOperations } from './operations.ts';
import { type Endpoint, type Operations, PASS_HEADER } from './protocol.ts';
import { createRoutes } from './routes.ts';
import { keepPulse, tell, whileBusy } from './supervision.ts';

export interface Backend {
  endpoint: Endpoint;
  operations: Operations;
  /** Call before closing the database. */
  windDown(): Promise<unknown>;
}

/** A connection closed on a request that is still arriving would lose the answer with it. */
async function discardRest(request: http.IncomingMessage): Promise<void> {
  if (request.complete) return;
  request.removeAllListeners('data').removeAllListeners('readable');
  await finished(request.on('data', () => {}).resume()).catch(() => {});
}

async function listen(routes: Hono, pass: string): Promise<number> {
  const handle = requestListener(async (request, incoming) => {
    const response = await routes.fetch(request);
    if (!response.ok) await discardRest(incoming);
    return response;
  });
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

export async function startBackend(launch: Launch, database: Database): Promise<Backend> {
  const secrets = await ensureSecrets(launch.folder);
  const installation = { ...launch, database, secrets, whileBusy };
  await migrate(installation);
  const outbox = await createOutbox(launch.settings, launch.siteUrl);
  const sessions = new LiveSessions(database, (ids) => void tell({ type: 'signedOut', ids }));
  const context: Context = { ...installation, outbox, sessions };

  const lite = await createLite(context);
  const rpc = await createDirectRpc(database);
  const uploads = createResumableUploads(context, lite);
  const pass = randomSecret();
  const port = await listen(createRoutes(context, { lite, rpc, uploads: uploads.fetch }), pass);

  await followMessages(database, {
    deliver: (messages) => void tell({ type: 'messages', messages }),
    missed: () => void tell({ type: 'missed' }),
  });
  const running = new AbortController();
  void keepPulse(database, running.signal);
  await keepReserve(launch.folder);
  startChores(context, lite, uploads);

  return {
    endpoint: { port, pass, secrets },
    operations: createOperations(context),
    windDown() {
      running.abort();
      return outbox.drain();
    },
  };
}
