import type { MiddlewareHandler } from 'hono';
import type { Secrets } from '../data-folder.ts';
import { claimsOfApiKey } from '../tokens.ts';

/** What Supabase's gateway asks of a request to REST or Auth. */
export function requireApiKey(secrets: Secrets): MiddlewareHandler {
  return async (c, next) => {
    if (claimsOfApiKey(c.req.header('apikey') ?? null, secrets)) return next();
    const hint = 'Send the key in /config.json as apikey.';
    return c.json({ message: 'Invalid API key', hint }, 401);
  };
}
