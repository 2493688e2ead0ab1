/** An ID token that a client got from the provider by itself, as for `signInWithIdToken`. */
import { createHash } from 'node:crypto';
import { type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { providerFault } from './provider-faults.ts';

export interface GivenToken {
  token: string;
  nonce?: string | null;
  accessToken?: string | null;
}

export async function checkIdToken(
  { token, nonce }: GivenToken,
  keys: JWTVerifyGetKey,
  expected: { issuer: string | string[]; audience: string },
): Promise<JWTPayload> {
  const checks = { ...expected, requiredClaims: ['sub', 'exp'], clockTolerance: 30 };
  const { payload } = await jwtVerify(token, keys, checks);
  // As on Supabase, the provider is given the nonce's hash, so the token alone does not reveal it.
  const hash = nonce ? createHash('sha256').update(nonce).digest('hex') : undefined;
  if (payload.nonce !== hash) throw providerFault('wrong_nonce');
  return payload;
}
