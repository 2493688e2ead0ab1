/** Auth: the routes that supabase-js calls, answered in the shapes of Supabase's own server. */
import { Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { except } from 'hono/combine';
import { version } from '../../../package.json';
import { requireApiKey } from '../backend/api-key.ts';
import type { Context } from '../backend/context.ts';
import { log } from '../log.ts';
import { accountRoutes } from './account-routes.ts';
import { factorRoutes } from './factor-routes.ts';
import { mailRoutes } from './mail-routes.ts';
import { passwordRoutes } from './password-routes.ts';
import { providerRoutes } from './provider-routes.ts';
import { providersOf } from './providers.ts';
import { limitAttempts } from './rate-limits.ts';
import { Refusal } from './refusal.ts';
import { type AuthEnv, readBody } from './requests.ts';

const MAX_BODY_BYTES = 16 * 1024;

const OPENED_BY_BROWSERS = ['/auth/v1/verify', '/auth/v1/authorize', '/auth/v1/callback'];

const tooLarge = (): Response =>
  new Refusal(413, 'request_entity_too_large', 'The request is too large').toResponse();

/** Clients retry a 503. They take a 500 as final, and from a refresh it signs the user out. */
function errorResponse(error: Error): Response {
  if (error instanceof Refusal) return error.toResponse();
  log.error({ err: error }, 'An Auth request failed');
  const message = 'The server cannot do that just now. Try again.';
  return new Refusal(503, 'unexpected_failure', message).toResponse();
}

export function authRoutes(context: Context): Hono<AuthEnv> {
  const { settings, secrets, sessions } = context;
  const providers = providersOf(settings);
  const offered = [...providers].map(([name, provider]) => [name, provider !== undefined]);

  // The answer may hold a new token, so it goes out even if this fails; a chore makes up for that.
  const noticeEndedSessions: MiddlewareHandler = async (c, next) => {
    await next();
    if (c.req.method !== 'GET') await sessions.review().catch(() => {});
  };

  return new Hono<AuthEnv>()
    .onError(errorResponse)
    .use(except(OPENED_BY_BROWSERS, requireApiKey(secrets)))
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge }))
    .use(readBody, limitAttempts(context), noticeEndedSessions)
    .get('/health', (c) => c.json({ name: 'GoTrue', version, description: "Tallywall's Auth" }))
    .get('/settings', (c) =>
      c.json({
        external: {
          ...Object.fromEntries(offered),
          anonymous_users: true,
          email: settings.PASSWORDS,
          phone: false,
        },
        disable_signup: !settings.OPEN_SIGN_UP,
        mailer_autoconfirm: !settings.CONFIRM_EMAIL,
        saml_enabled: false,
        embedded: { company_name: settings.OIDC_NAME },
      }),
    )
    .route('/', providerRoutes(context, providers))
    .route('/', passwordRoutes(context))
    .route('/', mailRoutes(context))
    .route('/', accountRoutes(context))
    .route('/', factorRoutes(context));
}
