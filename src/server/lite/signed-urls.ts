import type { Handler } from 'hono';
import { jwtVerify } from 'jose';
import { z } from 'zod';
import type { Secrets } from '../data-folder.ts';
import { signingKey } from '../tokens.ts';
import type { Fetch } from './app.ts';
import { storageError } from './storage-rules.ts';

const manySchema = z.object({ expiresIn: z.number(), paths: z.array(z.string()).max(1000) });

/** Lite answers `signedUrl`, but supabase-js reads `signedURL`, relative to /storage/v1. */
async function readSignedUrl(response: Response): Promise<string> {
  const { signedUrl } = (await response.json()) as { signedUrl: string };
  return signedUrl.replace(/^\/storage\/v1/, '');
}

export function signOne(lite: Fetch): Handler {
  return async (c) => {
    const response = await lite(c.req.raw);
    return response.ok ? c.json({ signedURL: await readSignedUrl(response) }) : response;
  };
}

/** Lite's route for several objects is shadowed by its route for one. */
export function signMany(lite: Fetch): Handler {
  return async (c) => {
    const { data } = manySchema.safeParse(await c.req.json().catch(() => null));
    if (!data) return storageError(400, 'InvalidRequest', 'Expected expiresIn and paths');
    const headers = new Headers(c.req.raw.headers);
    headers.delete('content-length');
    const body = JSON.stringify({ expiresIn: data.expiresIn });

    const results = [];
    for (const path of data.paths) {
      const url = `${c.req.url}/${encodeURI(path)}`;
      const isPlain = !/\.\.|[?#\\]/.test(path);
      const response = isPlain && (await lite(new Request(url, { method: 'POST', headers, body })));
      const signedURL = response && response.ok ? await readSignedUrl(response) : null;
      const error = signedURL
        ? null
        : 'Either the object does not exist or you do not have access to it';
      results.push({ path, signedURL, error });
    }
    return c.json(results);
  };
}

/** Lite answers 500 to a link that has expired. */
export function openSigned(lite: Fetch, secrets: Secrets): Handler {
  return async (c) => {
    try {
      await jwtVerify(c.req.query('token') ?? '', signingKey(secrets));
    } catch {
      return storageError(400, 'InvalidJWT', 'The link has expired or is not valid');
    }
    return lite(c.req.raw);
  };
}
