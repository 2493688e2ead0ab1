import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';
import sirv from 'sirv';

export interface WebApp {
  serve(request: IncomingMessage, response: ServerResponse): void;
  /** Changes with every build, because the page names its assets by their hashes. */
  release(): Promise<string>;
}

export function webApp(directory: string): WebApp {
  const files = sirv(directory, {
    // Looks on the disk for each request, so that a new build is served without a restart.
    dev: true,
    etag: true,
    single: true,
    ignores: ['^/assets/'],
    setHeaders(response, pathname) {
      const isHashed = pathname.startsWith('/assets/');
      response.setHeader(
        'cache-control',
        isHashed ? 'public, max-age=31536000, immutable' : 'no-cache',
      );
    },
  });
  const readPage = (): Promise<string> =>
    fs.readFile(path.join(directory, 'index.html'), 'utf8').catch(() => '');

  async function notFound(response: ServerResponse): Promise<void> {
    const text = (await readPage()) ? 'Not found' : 'The web app is not built. Run: npm run build';
    response.writeHead(404, { 'content-type': 'text/plain' }).end(text);
  }

  return {
    serve(request, response) {
      if (request.method === 'GET' || request.method === 'HEAD') {
        files(request, response, () => void notFound(response));
      } else response.writeHead(405, { allow: 'GET, HEAD' }).end();
    },
    release: async () =>
      createHash('sha256')
        .update(await readPage())
        .digest('hex')
        .slice(0, 16),
  };
}
