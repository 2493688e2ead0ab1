import { Hono, type Context as HonoContext, type MiddlewareHandler } from 'hono';
import { createIngestHandler } from '../../ingest/handler.ts';
import { FEED_PATH } from '../../model/feed.ts';
import { authRoutes } from '../auth/routes.ts';
import type { Fetch } from '../lite/app.ts';
import type { DirectRpc, RpcOutcome } from '../lite/direct-rpc.ts';
import { createGuard } from '../lite/guard.ts';
import { databaseFailure, failure, failureResponse, type RestError } from '../lite/rest-errors.ts';
import { storageError } from '../lite/storage-rules.ts';
import { claimsOfRequest, TokenError } from '../tokens.ts';
import { RESUMABLE_PATH } from '../uploads/resumable.ts';
import type { Context } from './context.ts';
import { fileLinkRoutes } from './file-link-routes.ts';

export interface Services {
  lite: Fetch;
  rpc: DirectRpc;
  uploads: Fetch;
}

type Rpc = (
  name: string,
  args: Record<string, unknown>,
) => Promise<{ data: unknown; error: RestError | null }>;

/** What supabase-js's `rpc()` does for a visitor who is not signed in, without the HTTP. */
function anonymousRpc(rpc: DirectRpc): Rpc {
  return async (name, args) => {
    const outcome: RpcOutcome = await rpc.call(name, args, { role: 'anon' });
    if ('error' in outcome) return { data: null, error: outcome.error };
    return { data: JSON.parse(outcome.json ?? 'null') as unknown, error: null };
  };
}

/** REST answers 401 to a token that it does not take, and Storage 400. */
function errorResponse(error: Error, c: HonoContext): Response {
  if (!(error instanceof TokenError)) return failureResponse(databaseFailure(error));
  if (c.req.path.startsWith('/storage/')) return storageError(403, 'Unauthorized', error.message);
  return failureResponse(failure(401, error.expired ? 'PGRST303' : 'PGRST301', error.message));
}

function checkToken({ sessions, secrets }: Context): MiddlewareHandler {
  return async (c, next) => {
    if (!/^Bearer /i.test(c.req.header('authorization') ?? '')) return next();
    const claims = await claimsOfRequest(c.req.raw.headers, secrets);
    if (await sessions.hasEnded(claims)) throw new TokenError('This session has ended');
    return next();
  };
}

export function createRoutes(context: Context, { lite, rpc, uploads }: Services): Hono {
  return new Hono()
    .mount(FEED_PATH, createIngestHandler({ rpc: anonymousRpc(rpc) }), { replaceRequest: false })
    .route('/auth/v1', authRoutes(context))
    .route('/', fileLinkRoutes(context, lite))
    .use(checkToken(context))
    .on(['POST', 'GET', 'PATCH', 'DELETE', 'OPTIONS'], `${RESUMABLE_PATH}/*`, (c) =>
      // Hono routes HEAD as GET. A real GET would download the unfinished file.
      c.req.raw.method === 'GET' ? c.notFound() : uploads(c.req.raw),
    )
    .route('/', createGuard(context, lite, rpc))
    .notFound((c) => c.json({ message: `No route for ${c.req.method} ${c.req.path}` }, 404))
    .onError(errorResponse);
}
