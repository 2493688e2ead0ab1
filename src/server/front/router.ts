import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import compression from 'compression';
import { Hono } from 'hono';
import { log } from '../log.ts';
import type { Gateway } from '../realtime/gateway.ts';
import { httpBroadcast } from '../realtime/http-broadcast.ts';
import { requestListener } from '../request-listener.ts';
import type { Settings } from '../settings.ts';
import type { Supervisor } from '../supervisor/supervisor.ts';
import { clientAddress, isLoopback } from './addresses.ts';
import { sendJson, setSecurityHeaders } from './headers.ts';
import { proxy } from './proxy.ts';
import { webApp } from './web-app.ts';

type Middleware = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

const BACKEND_PATHS = /^\/(auth|rest|storage|functions)\/v1\//;
const OWN_PATHS = /^\/(healthz$|config\.json$|realtime\/)/;

const compress = compression() as unknown as Middleware;

export function createRouter(
  settings: Settings,
  supervisor: Supervisor,
  gateway: Gateway,
  describeHealth: () => Promise<object>,
): RequestListener {
  const app = webApp(settings.TALLYWALL_WEB);
  const ownRoutes = new Hono()
    .get('/healthz', async (c) => {
      const status = await supervisor.health();
      if (status !== 'ok') return c.json({ status }, 503);
      return c.json({ status, ...(await describeHealth()) });
    })
    .get('/config.json', async (c) =>
      c.json({
        supabaseUrl: '/',
        supabaseKey: supervisor.secrets.publishableKey,
        release: await app.release(),
        mail: settings.SMTP_URL ? 'smtp' : 'console',
      }),
    )
    .route('/realtime/v1/api/broadcast', httpBroadcast(gateway.rooms, supervisor));
  const answerOwn = requestListener((request) => ownRoutes.fetch(request));

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // The query is left out of the log, because it may hold a token.
    const [path = ''] = (request.url ?? '').split('?');
    const client = clientAddress(request, settings.TRUSTED_PROXIES);
    setSecurityHeaders(request, response, settings.SITE_URL?.startsWith('https:') === true);

    if (OWN_PATHS.test(path)) return answerOwn(request, response);
    if (!BACKEND_PATHS.test(path)) {
      return compress(request, response, () => app.serve(request, response));
    }
    response.on('finish', () => {
      const entry = { method: request.method, path, status: response.statusCode, client };
      log[entry.status >= 500 || entry.status === 429 ? 'warn' : 'debug'](entry, 'Request');
    });
    // On one machine, compressing a page of rows takes longer than sending it.
    if (path.startsWith('/rest/') && !isLoopback(client)) compress(request, response, () => {});
    return proxy(request, response, supervisor, client);
  }

  return (request, response) => {
    route(request, response).catch((err: unknown) => {
      log.warn({ err }, 'Could not route a request');
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { message: 'The request is malformed' });
    });
  };
}
