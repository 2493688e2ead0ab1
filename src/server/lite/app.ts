import { App, type ServerOptions, setExperimental } from '@supabase/lite';
import { createPostgresConnection } from '@supabase/lite/postgres';
import { LIMITS } from '../../model/limits.ts';
import type { Context } from '../backend/context.ts';
import { allowAnonymousSignIn } from './anonymous-sign-in.ts';
import type { AuthService } from './auth-service.ts';
import { diskObjects } from './disk-objects.ts';
import { addFullClaims } from './full-claims.ts';
import { keepGrants } from './kept-grants.ts';
import { lockedKysely } from './locked-transactions.ts';
import { mendRestErrors } from './rest-errors.ts';
import { matchWildcardTypes, type StorageService } from './wildcard-types.ts';

export type Fetch = (request: Request) => Promise<Response>;
type Middleware = NonNullable<ServerOptions['middlewares']>[number];

function mendServices(context: Context): Middleware {
  return async (c, next) => {
    if (c.req.path.startsWith('/storage/')) {
      matchWildcardTypes(c.get('storageService') as unknown as StorageService);
    }
    if (c.req.path.startsWith('/auth/')) {
      const service = c.get('authService') as unknown as AuthService;
      allowAnonymousSignIn(service);
      addFullClaims(service, context.secrets);
    }
    await next();
  };
}

/** Lite with its workarounds in place. It is safe to expose only through the guard. */
export function createLite(context: Context): Fetch {
  const { database, folder, secrets, settings, siteUrl } = context;
  // This never connects. It supplies the PostgreSQL dialect, and our driver does the talking.
  const connection = createPostgresConnection({ url: 'postgres://unused.invalid' });
  connection.kysely = lockedKysely(database);
  keepGrants(connection);
  mendRestErrors(connection);

  setExperimental('storage', true);
  const app = new App({
    connection,
    api: { external_url: siteUrl, schemas: ['public'], max_rows: 1000 },
    auth: {
      enabled: true,
      jwt_secret: secrets.jwtSecret,
      publishable_key: secrets.publishableKey,
      secret_key: secrets.secretKey,
      site_url: siteUrl,
      jwt_expiry: settings.TOKEN_SECONDS,
      minimum_password_length: 8,
      enable_anonymous_sign_ins: true,
      enable_refresh_token_rotation: true,
      email: { enable_confirmations: settings.CONFIRM_EMAIL, double_confirm_changes: false },
    },
    storage: { enabled: true, file_size_limit: `${LIMITS.fileBytes}B` },
    options: {
      server: { admin: false, disableStudio: true, middlewares: [mendServices(context)] },
    },
  });
  app._storageAdapter = diskObjects(folder.objects, database);
  return async (request) => app.fetch(request);
}
