import { randomUUID } from 'node:crypto';
import { decodeJwt, SignJWT } from 'jose';
import type { Secrets } from '../data-folder.ts';
import { signingKey } from '../tokens.ts';
import { type AuthService, original } from './auth-service.ts';

/** Lite's access tokens lack `is_anonymous` and the metadata, which policies may read. */
export function addFullClaims(service: AuthService, secrets: Secrets): void {
  for (const name of ['createSessionForUser', 'createRefreshResponse'] as const) {
    const issue = original(service, name);
    service[name] = async (user, ...rest) => {
      const session = await issue(user, ...rest);
      const { is_anonymous, app_metadata, user_metadata } = session.user;
      const claims: object = decodeJwt(session.access_token);
      session.access_token = await new SignJWT({
        ...claims,
        is_anonymous,
        app_metadata,
        user_metadata,
      })
        .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
        .setJti(randomUUID())
        .sign(signingKey(secrets));
      return session;
    };
  }
}
