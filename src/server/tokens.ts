import { createHash, timingSafeEqual } from 'node:crypto';
import { errors, jwtVerify } from 'jose';
import { z } from 'zod';
import type { Secrets } from './data-folder.ts';

const claimsSchema = z.looseObject({
  role: z.enum(['anon', 'authenticated', 'service_role']),
  sub: z.string().optional(),
  exp: z.number().optional(),
  session_id: z.string().optional(),
  aal: z.string().optional(),
});

/** Who is calling. SQL sees these as `auth.jwt()`. */
export type Claims = z.infer<typeof claimsSchema>;

export class TokenError extends Error {
  override name = 'TokenError';
  readonly expired: boolean;

  constructor(message: string, expired = false) {
    super(message);
    this.expired = expired;
  }
}

export function isSameSecret(given: string | null | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given ?? ''), digest(expected));
}

export function signingKey(secrets: Secrets): Uint8Array {
  return new TextEncoder().encode(secrets.jwtSecret);
}

export function claimsOfApiKey(key: string | null, secrets: Secrets): Claims | undefined {
  if (key === secrets.publishableKey) return { role: 'anon' };
  return isSameSecret(key, secrets.secretKey) ? { role: 'service_role' } : undefined;
}

/** Reads an access token or an API key. Throws a TokenError for anything else. */
export async function claimsOfToken(token: string, secrets: Secrets): Promise<Claims> {
  const claims = claimsOfApiKey(token, secrets);
  if (claims) return claims;
  try {
    const options = { algorithms: ['HS256'], requiredClaims: ['exp'] };
    return claimsSchema.parse((await jwtVerify(token, signingKey(secrets), options)).payload);
  } catch (error) {
    const expired = error instanceof errors.JWTExpired;
    throw new TokenError(expired ? 'JWT expired' : 'Invalid JWT', expired);
  }
}

export function claimsOfRequest(headers: Headers, secrets: Secrets): Promise<Claims> {
  const bearer = /^Bearer\s+(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  return claimsOfToken(bearer ?? headers.get('apikey') ?? '', secrets);
}
