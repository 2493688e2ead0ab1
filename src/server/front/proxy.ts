import http from 'node:http';
import { pipeline } from 'node:stream';
import { DISK_FULL } from '../../model/limits.ts';
import { CLIENT_ADDRESS_HEADER, PASS_HEADER } from '../backend/protocol.ts';
import type { Supervisor } from '../supervisor/supervisor.ts';
import { sendJson } from './headers.ts';

const agent = new http.Agent({ keepAlive: true });

/** SQL believes Cloudflare's header about who is calling, which here anyone could have written. */
const UNFORWARDED_HEADERS = /^(connection|expect|cf-connecting-ip)$/;
/** Lite and TUS let any site call them. The app shares their origin and needs no such leave. */
const DROPPED_HEADERS = /^(connection|keep-alive|transfer-encoding|access-control-.*|sb-auth-.*)$/;

async function unavailable(response: http.ServerResponse, supervisor: Supervisor): Promise<void> {
  const isDiskFull = (await supervisor.health()) === 'disk full';
  const message = isDiskFull ? DISK_FULL : 'The database is restarting. Try again.';
  if (response.headersSent) return void response.destroy();
  response.setHeader('retry-after', '2');
  sendJson(response, 503, { code: 'PGRST001', message });
}

/** Streams a request to the backend process, and its answer back. */
export async function proxy(
  request: http.IncomingMessage,
  response: http.ServerResponse,
  supervisor: Supervisor,
  client: string,
): Promise<void> {
  const endpoint = await supervisor.endpoint().catch(() => undefined);
  if (!endpoint) return unavailable(response, supervisor);
  if (request.socket.destroyed) return;

  const headers = Object.fromEntries(
    Object.entries(request.headers).filter(([name]) => !UNFORWARDED_HEADERS.test(name)),
  );
  const upstream = http.request({
    agent,
    host: '127.0.0.1',
    port: endpoint.port,
    method: request.method,
    path: request.url,
    headers: {
      ...headers,
      'x-forwarded-for': client,
      [PASS_HEADER]: endpoint.pass,
      [CLIENT_ADDRESS_HEADER]: client,
    },
  });
  let isAnswered = false;

  upstream.on('response', (answer) => {
    isAnswered = true;
    for (const [name, value] of Object.entries(answer.headers)) {
      if (value !== undefined && !DROPPED_HEADERS.test(name)) response.setHeader(name, value);
    }
    response.statusCode = answer.statusCode ?? 502;
    pipeline(answer, response, () => {});
  });
  upstream.on('error', () => isAnswered || void unavailable(response, supervisor));
  response.on('close', () => {
    if (response.writableFinished && upstream.writableFinished) return;
    // The client left, or was refused early and must be let finish sending to hear why.
    request.unpipe(upstream).resume();
    upstream.destroy();
  });
  request.pipe(upstream);
}
