import { App, type Connection, setExperimental } from '@supabase/lite';
import { createPostgresConnection } from '@supabase/lite/postgres';
import { LIMITS } from '../../model/limits.ts';
import type { Context } from '../backend/context.ts';
import { CODE_SECONDS } from '../mail/messages.ts';
import { SHORTEST_PASSWORD } from './admin-users.ts';
import { diskObjects } from './disk-objects.ts';
import { lockedKysely } from './locked-transactions.ts';
import { mendAuth, mendStorage } from './mended-services.ts';
import { providersOf, relocateGoogle } from './oauth-providers.ts';
import { mendRestErrors } from './rest-errors.ts';

export type Fetch = (request: Request) => Promise<Response>;

/**
 * On its first request Lite grants everything to everyone in each schema that uses row-level
 * security, and where none does it runs requests as the owner. This private flag says that the
 * step has been taken: the migrations' grants stand, and every request takes its caller's role.
 */
function keepGrants(connection: Connection): void {
  Object.assign(connection, { rlsState: 'active' });
}

/** Lite with its workarounds in place. It is safe to expose only through the guard. */
export async function createLite(context: Context): Promise<Fetch> {
  const { database, folder, secrets, settings, siteUrl } = context;
  // This never connects. It supplies the PostgreSQL dialect, and our driver does the talking.
  const connection = createPostgresConnection({ url: 'postgres://unused.invalid' });
  connection.kysely = lockedKysely(database);
  keepGrants(connection);
  mendRestErrors(connection);
  relocateGoogle(settings);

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
      minimum_password_length: SHORTEST_PASSWORD,
      enable_anonymous_sign_ins: true,
      enable_refresh_token_rotation: true,
      email: {
        enable_confirmations: settings.CONFIRM_EMAIL,
        otp_expiry: CODE_SECONDS,
        // With this on, Lite asks only the old address and never proves the new one.
        double_confirm_changes: false,
      },
      external: providersOf(settings),
    },
    storage: { enabled: true, file_size_limit: `${LIMITS.fileBytes}B` },
    options: {
      server: { admin: false, disableStudio: true, middlewares: [mendAuth(context), mendStorage] },
    },
  });
  app._storageAdapter = diskObjects(folder.objects, database);
  // Lite reads the schema on first use, and during an outage would report every table missing.
  if (database.kind === 'postgres') await connection.introspect({ useCache: true });
  return async (request) => app.fetch(request);
}
