import type { IncomingMessage, ServerResponse } from 'node:http';

/** Such a page shows only a link that was made for embedding, and never becomes the app. */
const EMBED_PAGE = /^\/embed\/\w+\/?(\?|$)/;

function contentSecurityPolicy(host: string, mayBeFramed: boolean): string {
  // Older browsers, as on televisions, do not count this origin's sockets as 'self'.
  const sockets = /^[\w.-]+(:\d+)?$/.test(host) ? ` ws://${host} wss://${host}` : '';
  return [
    "default-src 'none'",
    "script-src 'self'",
    "worker-src 'self' blob:",
    // Dialogs, toasts and charts write style elements and attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "manifest-src 'self'",
    `connect-src 'self' blob:${sockets}`,
    "base-uri 'none'",
    "form-action 'self'",
    ...(mayBeFramed ? [] : ["frame-ancestors 'none'"]),
  ].join('; ');
}

export function setSecurityHeaders(
  request: IncomingMessage,
  response: ServerResponse,
  isHttps: boolean,
): void {
  const mayBeFramed = EMBED_PAGE.test(request.url ?? '');
  response.setHeader(
    'content-security-policy',
    contentSecurityPolicy(request.headers.host ?? '', mayBeFramed),
  );
  response.setHeader('x-content-type-options', 'nosniff');
  if (!mayBeFramed) response.setHeader('x-frame-options', 'DENY');
  response.setHeader('x-robots-tag', 'noindex, nofollow');
  response.setHeader('referrer-policy', 'same-origin');
  response.setHeader('cross-origin-resource-policy', 'same-origin');
  response.setHeader('permissions-policy', 'camera=(), microphone=(), geolocation=()');
  response.setHeader('cache-control', 'no-store');
  if (isHttps) response.setHeader('strict-transport-security', 'max-age=31536000');
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
