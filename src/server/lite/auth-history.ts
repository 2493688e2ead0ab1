import type { Session } from '../database/database.ts';

/**
 * Lite never deletes the rows that each refresh leaves, and a wall screen refreshes every hour for
 * months. The parent of a live token stays, because a client that lost its answer still holds it.
 */
export async function pruneAuthHistory(session: Session): Promise<void> {
  await session.script(`
    delete from auth.audit_log_entries where created_at < now() - interval '30 days';
    delete from auth.refresh_tokens as spent
    where revoked and updated_at < now() - interval '30 days' and not exists (
      select from auth.refresh_tokens as live
      where live.session_id = spent.session_id and not live.revoked and live.parent = spent.token
    )`);
}
