/**
 * The token in Lite's links is a plain hash of the address and the six-digit code. Anyone could
 * work out all million of them and try each without naming the account, past its limit on guesses.
 * So a link carries that hash under a signature, and a bare hash is refused.
 */
import { createHmac } from 'node:crypto';
import type { Secrets } from '../data-folder.ts';
import type { MailKind } from '../mail/messages.ts';
import { isSameSecret } from '../tokens.ts';
import { type AuthService, original } from './auth-service.ts';

export interface LinkToken {
  hash: string;
  /** The PKCE challenge of the browser that asked for the link. */
  challenge?: string | null;
  method?: string | null;
}

function signature(content: string, secrets: Secrets): string {
  return createHmac('sha256', secrets.jwtSecret).update(`link ${content}`).digest('base64url');
}

export function sealedLink(
  kind: MailKind,
  token: LinkToken,
  target: string,
  secrets: Secrets,
): string {
  const content = Buffer.from(JSON.stringify(token)).toString('base64url');
  const sealed = `${content}.${signature(content, secrets)}`;
  const query = new URLSearchParams({ token: sealed, type: kind, redirect_to: target });
  return new URL(`/auth/v1/verify?${query.toString()}`, target).href;
}

export function unseal(sealed: string | undefined, secrets: Secrets): LinkToken | undefined {
  const [content = '', given] = (sealed ?? '').split('.');
  if (!isSameSecret(given, signature(content, secrets))) return undefined;
  return JSON.parse(Buffer.from(content, 'base64url').toString()) as LinkToken;
}

export function requireSealedLinks(service: AuthService, secrets: Secrets): void {
  const verify = original(service, 'verifyOtp');
  service.verifyOtp = ({ type, token_hash, email, token = '' }) => {
    if (token_hash) return verify({ type, token_hash: unseal(token_hash, secrets)?.hash });
    // A longer "code" could hold the end of the address, and so hash the same under another name.
    return verify(/^\d{6}$/.test(token) ? { type, email, token } : { type });
  };
}
