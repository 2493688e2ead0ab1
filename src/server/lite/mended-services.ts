/** Applies the workarounds to the services that Lite builds for a request. */
import type { ServerOptions } from '@supabase/lite';
import type { Context } from '../backend/context.ts';
import { preventTakeovers } from './account-takeover.ts';
import { allowAnonymousSignIn } from './anonymous-sign-in.ts';
import { readAuthBody } from './auth-bodies.ts';
import type { AuthService } from './auth-service.ts';
import { refuseReauthenticationSignIn } from './code-types.ts';
import { refuseDisabledAccounts } from './disabled-accounts.ts';
import { addFullClaims } from './full-claims.ts';
import { keepRedirectsHome } from './own-redirects.ts';
import { securePasswordChanges } from './password-changes.ts';
import { pkceDestination } from './pkce-links.ts';
import { queueMail } from './queued-mail.ts';
import { refreshSafely } from './safe-refresh.ts';
import { requireSealedLinks, unseal } from './sealed-links.ts';
import { matchWildcardTypes, type StorageService } from './storage-rules.ts';

type Middleware = NonNullable<ServerOptions['middlewares']>[number];

export const mendStorage: Middleware = (c, next) => {
  if (c.req.path.startsWith('/storage/')) {
    matchWildcardTypes(c.get('storageService') as unknown as StorageService);
  }
  return next();
};

export function mendAuth(context: Context): Middleware {
  const { secrets, settings } = context;
  return async (c, next) => {
    if (!c.req.path.startsWith('/auth/')) return next();
    const service = c.get('authService') as unknown as AuthService;
    const body = await readAuthBody(c.req.raw);
    allowAnonymousSignIn(service);
    preventTakeovers(service, settings.CONFIRM_EMAIL);
    refuseDisabledAccounts(service);
    addFullClaims(service, secrets);
    refreshSafely(service);
    securePasswordChanges(service, () => c.get('sessionId') ?? '', body.nonce);
    refuseReauthenticationSignIn(service);
    requireSealedLinks(service, secrets);
    keepRedirectsHome(service, context);
    queueMail(service, context, body);

    await next();

    const link = unseal(c.req.query('token'), secrets);
    const location = c.res.headers.get('location');
    if (link && location && c.req.path === '/auth/v1/verify') {
      c.res.headers.set('location', await pkceDestination(service, link, location));
    }
  };
}
