import type { Connection } from '@supabase/lite';

/**
 * On its first request Lite grants everything to everyone in each schema that uses row-level
 * security, and where none does it runs requests as the owner. This private flag says that the
 * step has been taken: the migrations' grants stand, and every request takes its caller's role.
 */
export function keepGrants(connection: Connection): void {
  Object.assign(connection, { rlsState: 'active' });
}
