/** The front process: the web app, the sockets, and a supervised backend for everything else. */
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { dataFolder } from './data-folder.ts';
import { codeOf, messageOf, OperatorError } from './errors.ts';
import { type Addresses, addressesOf } from './front/addresses.ts';
import { createRouter } from './front/router.ts';
import { log } from './log.ts';
import { Gateway } from './realtime/gateway.ts';
import type { Settings } from './settings.ts';
import { holdFolder, obeyCommands } from './supervisor/control.ts';
import { Supervisor } from './supervisor/supervisor.ts';

export interface ServeOptions {
  host: string;
  port: number;
  data: string;
  /** More fields for `/healthz`, which do not change its status. */
  describeHealth: () => Promise<object>;
}

export interface RunningServer {
  addresses: Addresses;
  /** Where links in mail lead. */
  siteUrl: string;
  secretKey(): string;
  /** Lets requests finish, then closes the database. */
  stop(): Promise<void>;
}

const DRAIN_MS = 10_000;

async function listen({ host, port }: ServeOptions): Promise<http.Server> {
  const server = http.createServer({
    // Idle connections outlast a proxy's, and a slow link has an hour for an upload.
    keepAliveTimeout: 125_000,
    requestTimeout: 3_600_000,
    // Links made by 0.1.0 carry a board's filters in the query, however many values they list.
    maxHeaderSize: 256 * 1024,
  });
  try {
    await once(server.listen({ host, port, backlog: 2048 }), 'listening');
    return server;
  } catch (error) {
    throw new OperatorError(
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${port} is in use. Stop the program that has it, or choose another with --port.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`,
    );
  }
}

/** Returns a function that waits, for a limited time, until no request is being answered. */
function trackRequests(server: http.Server): () => Promise<void> {
  let open = 0;
  server.on('request', (_request, response) => {
    open++;
    response.on('close', () => open--);
  });
  return async () => {
    const deadline = Date.now() + DRAIN_MS;
    while (open > 0 && Date.now() < deadline) await sleep(20);
  };
}

function refuseWhileStarting(_request: http.IncomingMessage, response: http.ServerResponse): void {
  response.writeHead(503, { 'retry-after': '2', refresh: '2' }).end('Tallywall is starting.');
}

export async function serve(options: ServeOptions, settings: Settings): Promise<RunningServer> {
  log.level = settings.LOG_LEVEL;
  const folder = dataFolder(options.data);
  const control = await holdFolder(folder);
  const server = await listen(options);
  server.on('request', refuseWhileStarting);

  const addresses = addressesOf(options.host, (server.address() as AddressInfo).port);
  const siteUrl = settings.SITE_URL ?? addresses.network[0] ?? addresses.local;
  const origins = [siteUrl, ...addresses.all];
  const supervisor = new Supervisor({ settings, folder, siteUrl, origins });
  await obeyCommands(control, supervisor);

  const gateway = new Gateway(supervisor);
  supervisor.events.on('messages', (messages) => messages.forEach((m) => gateway.deliver(m)));
  supervisor.events.on('signedOut', (sessions) => gateway.disconnect(sessions));
  supervisor.events.on('missed', () => gateway.disconnectAll());
  server.off('request', refuseWhileStarting);
  const drain = trackRequests(server);
  server.on('request', createRouter(settings, supervisor, gateway, options.describeHealth));
  server.on('upgrade', (request, stream, head) => gateway.upgrade(request, stream, head));

  return {
    addresses,
    siteUrl,
    secretKey: () => supervisor.secrets.secretKey,
    async stop() {
      server.close();
      gateway.close();
      await drain();
      server.closeAllConnections();
      await supervisor.stop();
      control.close();
    },
  };
}
