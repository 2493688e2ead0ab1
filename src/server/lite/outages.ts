import type { MiddlewareHandler } from 'hono';

/**
 * Lite answers 500 when it cannot reach the database. Clients retry a 503, but take a 500 as final.
 * A 500 that REST words itself comes from SQL, and stays.
 */
export const reportOutages: MiddlewareHandler = async (c, next) => {
  await next();
  const isFromSql =
    c.req.path.startsWith('/rest/') && c.res.headers.get('content-type')?.includes('json');
  if (c.res.status !== 500 || isFromSql) return;
  const message = 'The server cannot do that just now. Try again.';
  c.res = Response.json({ code: 'PGRST001', message }, { status: 503 });
};
