import { Hono, type MiddlewareHandler } from 'hono';
import { FILE_LINK_PATH, FILES_BUCKET, type LinkedFile } from '../../model/file.ts';
import { queryValue } from '../database/database.ts';
import { DEAD_LINK, type LinkBackend, openFileLink } from '../file-links.ts';
import type { Fetch } from '../lite/app.ts';
import type { Context } from './context.ts';

const DEAD_LINK_PAGE = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>This link does not work · Tallywall</title>
<main style="max-width: 26rem; margin: 25vh auto 0; padding: 0 1.5rem; font: 1rem/1.5 system-ui">
  <h1 style="font-size: 1.375rem">This link does not work</h1>
  <p>${DEAD_LINK}</p>
</main>
</html>`;

/** A person who opens a dead link gets a page. A program gets the answer as it is. */
const showDeadLink: MiddlewareHandler = async (c, next) => {
  await next();
  const isDead = c.res.status >= 400 && c.res.status < 500;
  if (!isDead || !c.req.header('accept')?.includes('text/html')) return;
  c.res = undefined;
  c.res = c.html(DEAD_LINK_PAGE, 404);
};

function linkBackend({ database, secrets }: Context, storage: Fetch): LinkBackend {
  return {
    read: async (token) =>
      (await queryValue<LinkedFile>(database, 'select public.read_file_link($1)', [token])) ?? null,
    async sign(storageKey, expiresIn) {
      const response = await storage(
        new Request(`http://backend/storage/v1/object/sign/${FILES_BUCKET}/${storageKey}`, {
          method: 'POST',
          headers: { apikey: secrets.secretKey, 'content-type': 'application/json' },
          body: JSON.stringify({ expiresIn }),
        }),
      );
      if (!response.ok) throw new Error(`Storage answered ${response.status}`);
      return ((await response.json()) as { signedUrl: string }).signedUrl;
    },
  };
}

export function fileLinkRoutes(context: Context, storage: Fetch): Hono {
  const backend = linkBackend(context, storage);
  return new Hono()
    .get(`${FILE_LINK_PATH}/*`, showDeadLink, (c) => openFileLink(c.req.raw, backend))
    .get('/storage/v1/object/sign/*', showDeadLink);
}
