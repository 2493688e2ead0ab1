import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const LOOPBACK = { OUTBOUND_ALLOW: '127.0.0.1' };

/**
 * A web server on loopback. `answer` gives a body, or `{status, headers, body}`. If it gives nothing
 * it has dealt with the response itself, or means to hang.
 */
export async function listen(answer) {
  const requests: { url: URL; headers: http.IncomingHttpHeaders; body: string }[] = [];
  const server = http.createServer((incoming, response) => {
    void text(incoming).then(async (body) => {
      const request = { url: new URL(incoming.url!, site.url), headers: incoming.headers, body };
      requests.push(request);
      const given = await site.answer(request, response);
      if (given === undefined) return;
      const reply = typeof given === 'string' ? { body: given } : given;
      response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const site = {
    url: `http://127.0.0.1:${server.address().port}`,
    answer,
    requests,
    close: () => server.close().closeAllConnections(),
  };
  return site;
}

/** The same until the test ends. */
export async function startSite(answer) {
  const site = await listen(answer);
  onTestFinished(site.close);
  return site;
}
