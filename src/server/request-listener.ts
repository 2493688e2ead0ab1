import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';

/**
 * Hono's adapter gives a stand-in for a Request, which Node's own constructor cannot copy. A limit
 * on the body must copy one whose length is not stated: a DELETE, or a body sent in chunks.
 */
function copyable(request: Request): Request {
  const { url, method, headers, signal } = request;
  if (headers.has('content-length') || !request.body) return request;
  const init = { method, headers, signal, body: request.body, duplex: 'half' };
  return new Request(url, init);
}

/** Lets Node's HTTP server answer with a function from Request to Response. */
export function requestListener(
  answer: (request: Request, incoming: IncomingMessage) => Response | Promise<Response>,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  return getRequestListener(
    (request, { incoming }) => answer(copyable(request), incoming as IncomingMessage),
    { overrideGlobalObjects: false },
  );
}
