import { sql } from 'kysely';
import { type AuthService, original } from './auth-service.ts';

const REUSE_INTERVAL_MS = 10_000;

const isRefusal = (error: unknown): error is Error => error instanceof Error && 'status' in error;

/**
 * Lite revokes a refresh token and issues the next in separate transactions, so a second tab or a
 * crash between the two signs the user out. It also ignores the interval in which reuse is allowed.
 */
export function refreshSafely(service: AuthService): void {
  const refresh = original(service, 'refreshSession');
  const reuse = original(service, 'refreshWithRevokedToken');

  service.refreshSession = async (token) => {
    const outcome = await service.repo.transaction(async (repository) => {
      service.repo = repository;
      await sql`select from auth.refresh_tokens where token = ${token ?? ''} for update`.execute(
        repository.db,
      );
      // A refusal is committed too, because a replayed token revokes its session.
      return refresh(token).catch((error: unknown) =>
        isRefusal(error) ? error : Promise.reject(error),
      );
    });
    if (outcome instanceof Error) throw outcome;
    return outcome;
  };

  service.refreshWithRevokedToken = (token) => {
    if (Date.now() - Date.parse(token.updated_at) < REUSE_INTERVAL_MS) {
      service.config = { ...service.config, enable_refresh_token_rotation: false };
    }
    return reuse(token);
  };
}
