import { App, type Connection, setExperimental } from '@supabase/lite';
import { createPostgresConnection } from '@supabase/lite/postgres';
import { LIMITS } from '../../model/limits.ts';
import type { Context } from '../backend/context.ts';
import { diskObjects } from './disk-objects.ts';
import { lockedKysely } from './locked-transactions.ts';
import { mendRestErrors } from './rest-errors.ts';
import { mendStorage } from './storage-rules.ts';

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
  const { database, folder, secrets, siteUrl } = context;
  // This never connects. It supplies the PostgreSQL dialect, and our driver does the talking.
  const connection = createPostgresConnection({ url: 'postgres://unused.invalid' });
  connection.kysely = lockedKysely(database);
  keepGrants(connection);
  mendRestErrors(connection);

  setExperimental('storage', true);
  const app = new App({
    connection,
    api: { external_url: siteUrl, schemas: ['public'], max_rows: 1000 },
    // Lite only checks tokens and keys. The routes that issue them are our own.
    auth: {
      enabled: true,
      jwt_secret: secrets.jwtSecret,
      publishable_key: secrets.publishableKey,
      secret_key: secrets.secretKey,
    },
    storage: { enabled: true, file_size_limit: `${LIMITS.fileBytes}B` },
    options: {
      server: { admin: false, disableStudio: true, middlewares: [mendStorage] },
    },
  });
  app._storageAdapter = diskObjects(folder.objects, database);
  // Lite reads the schema on first use, and during an outage would report every table missing.
  if (database.kind === 'postgres') await connection.introspect({ useCache: true });
  return async (request) => app.fetch(request);
}
