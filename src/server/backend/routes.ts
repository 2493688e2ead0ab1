import { Hono, type MiddlewareHandler } from 'hono';
import { createIngestHandler } from '../../ingest/handler.ts';
import { FEED_PATH } from '../../model/feed.ts';
import type { Fetch } from '../lite/app.ts';
import type { DirectRpc, RpcOutcome } from '../lite/direct-rpc.ts';
import { createGuard } from '../lite/guard.ts';
import { databaseFailure, failure, failureResponse, type RestError } from '../lite/rest-errors.ts';
import { claimsOfRequest, TokenError } from '../tokens.ts';
import { RESUMABLE_PATH } from '../uploads/resumable.ts';
import type { Context } from './context.ts';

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

function errorResponse(error: Error): Response {
  if (!(error instanceof TokenError)) return failureResponse(databaseFailure(error));
  return failureResponse(failure(401, error.expired ? 'PGRST303' : 'PGRST301', error.message));
}

function refuseEndedSessions({ sessions, secrets }: Context): MiddlewareHandler {
  return async (c, next) => {
    if (c.req.path.startsWith('/auth/')) {
      await next();
      // Signing out, a new password and a replayed refresh token each end sessions. The answer may
      // hold a new token, so it goes out even if this fails; the next chore makes up for that.
      if (c.req.method !== 'GET') await sessions.review().catch(() => {});
      return;
    }
    const claims = await claimsOfRequest(c.req.raw.headers, secrets).catch(() => undefined);
    if (!claims || !(await sessions.hasEnded(claims))) return next();
    return failureResponse(failure(401, 'PGRST301', 'This session has ended'));
  };
}

export function createRoutes(context: Context, { lite, rpc, uploads }: Services): Hono {
  return new Hono()
    .mount(FEED_PATH, createIngestHandler({ rpc: anonymousRpc(rpc) }), { replaceRequest: false })
    .use(refuseEndedSessions(context))
    .on(['POST', 'GET', 'PATCH', 'DELETE', 'OPTIONS'], `${RESUMABLE_PATH}/*`, (c) =>
      // Hono routes HEAD as GET. A real GET would download the unfinished file.
      c.req.raw.method === 'GET' ? c.notFound() : uploads(c.req.raw),
    )
    .route('/', createGuard(context, lite, rpc))
    .notFound((c) => c.json({ message: `No route for ${c.req.method} ${c.req.path}` }, 404))
    .onError(errorResponse);
}
