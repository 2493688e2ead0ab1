import { randomUUID } from 'node:crypto';
import { decodeJwt } from 'jose';
import type { AuthService } from './auth-service.ts';
import type { LinkToken } from './sealed-links.ts';

/**
 * Lite sends every opened link on with a session in the fragment, which a PKCE client refuses.
 * Given that address, this swaps the session for a code that only the asking browser can redeem.
 */
export async function pkceDestination(
  service: AuthService,
  { challenge, method }: LinkToken,
  location: string,
): Promise<string> {
  const url = new URL(location);
  const fragment = new URLSearchParams(url.hash.slice(1));
  const accessToken = fragment.get('access_token');
  if (!challenge || !accessToken) return location;

  const { sub, session_id } = decodeJwt<{ session_id: string }>(accessToken);
  const code = randomUUID();
  await service.repo.deleteSession(session_id);
  await service.repo.createFlowState({
    id: randomUUID(),
    user_id: sub,
    auth_code: code,
    authentication_method: fragment.get('type'),
    provider_type: 'email',
    code_challenge: challenge,
    code_challenge_method: method ?? 'plain',
  });
  url.hash = '';
  url.searchParams.set('code', code);
  return url.href;
}
