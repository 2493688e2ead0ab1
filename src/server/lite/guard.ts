/**
 * The only way in to Lite. It forwards the routes listed here and no others: Lite's own include
 * /_system, which gives out the database and mail passwords without asking for a key.
 */
import { Hono, type Handler, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { requireApiKey } from '../backend/api-key.ts';
import type { Context } from '../backend/context.ts';
import { CLIENT_ADDRESS_HEADER } from '../backend/protocol.ts';
import { claimsOfRequest } from '../tokens.ts';
import type { Fetch } from './app.ts';
import type { DirectRpc } from './direct-rpc.ts';
import { listFolder } from './folder-listing.ts';
import { inertDownloads } from './inert-downloads.ts';
import { reportOutages } from './outages.ts';
import { failure, failureResponse } from './rest-errors.ts';
import { openSigned, signMany, signOne } from './signed-urls.ts';
import { checkUpload } from './storage-rules.ts';

const KB = 1024;
const MB = 1024 * KB;

function atMost(maxSize: number): MiddlewareHandler {
  const message = `The request is larger than the limit of ${maxSize} bytes`;
  return bodyLimit({ maxSize, onError: () => failureResponse(failure(413, 'PT413', message)) });
}

const publicSchemaOnly: MiddlewareHandler = async (c, next) => {
  for (const header of ['accept-profile', 'content-profile']) {
    const schema = c.req.header(header) ?? 'public';
    if (schema === 'public') continue;
    const hint = 'Only the following schemas are exposed: public';
    return failureResponse(failure(406, 'PGRST106', `Invalid schema: ${schema}`, hint));
  }
  return next();
};

function restRoutes({ secrets }: Context, rpc: DirectRpc, forward: Handler): Hono {
  const callDirectly: MiddlewareHandler = async (c, next) => {
    const name = c.req.param('name') ?? '';
    if (!rpc.handles(name)) return next();
    const claims = await claimsOfRequest(c.req.raw.headers, secrets);
    const outcome = await rpc.call(
      name,
      await c.req.text(),
      claims,
      c.req.header(CLIENT_ADDRESS_HEADER),
    );
    if ('error' in outcome) return failureResponse(outcome);
    if (outcome.json === null) return c.body(null, 204);
    return c.body(outcome.json, 200, { 'content-type': 'application/json; charset=utf-8' });
  };
  return new Hono()
    .use(requireApiKey(secrets), publicSchemaOnly, atMost(32 * MB))
    .post('/rpc/:name', callDirectly, forward)
    .get('/rpc/:name', forward)
    .on(['GET', 'POST', 'PATCH', 'DELETE'], '/:relation', forward);
}

function storageRoutes(context: Context, lite: Fetch, forward: Handler): Hono {
  const closed: Handler = (c) => c.notFound();
  return new Hono()
    .use(inertDownloads)
    .post('/upload/*', closed)
    .put('/upload/*', closed)
    .post('/list/:bucket', atMost(KB * 16), listFolder(context))
    .post('/sign/:bucket', atMost(MB), signMany(lite))
    .post('/sign/:bucket/:key{.+}', atMost(KB), signOne(lite))
    .get('/sign/:bucket/:key{.+}', openSigned(lite, context.secrets))
    .get('/:bucket/:key{.+}', forward)
    .on(['POST', 'PUT'], '/:bucket/:key{.+}', checkUpload, forward)
    .delete('/:bucket', atMost(MB), forward);
}

export function createGuard(context: Context, lite: Fetch, rpc: DirectRpc): Hono {
  const forward: Handler = (c) => lite(c.req.raw);
  return new Hono()
    .use(reportOutages)
    .route('/rest/v1', restRoutes(context, rpc, forward))
    .route('/storage/v1/object', storageRoutes(context, lite, forward));
}
