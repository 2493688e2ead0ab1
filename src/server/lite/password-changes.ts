import { createHash } from 'node:crypto';
import { CODE_SECONDS } from '../mail/messages.ts';
import { isSameSecret } from '../tokens.ts';
import { type AuthService, original, refuse, type UserRow } from './auth-service.ts';

const RECENT_SIGN_IN_MS = 24 * 60 * 60 * 1000;

/** How Lite stores an emailed code. */
export function hashOfCode(email: string, code: string): string {
  return createHash('sha256')
    .update(email.toLowerCase() + code)
    .digest('hex');
}

function isValidNonce(user: UserRow | null, nonce: string): boolean {
  if (!user?.email || !user.reauthentication_sent_at) return false;
  const isFresh = Date.now() - Date.parse(user.reauthentication_sent_at) < CODE_SECONDS * 1000;
  return isFresh && isSameSecret(user.reauthentication_token, hashOfCode(user.email, nonce));
}

/**
 * Lite mails a reauthentication code and then ignores it. As with hosted's secure password
 * change, a session older than a day needs the code, and a change ends every other session.
 */
export function securePasswordChanges(
  service: AuthService,
  sessionOf: () => string,
  nonce?: string | null,
): void {
  const update = original(service, 'updateUser');

  async function assertReauthenticated(userId: string): Promise<void> {
    if (nonce) {
      if (isValidNonce(await service.repo.findUserById(userId), nonce)) return;
      return refuse(service, 422, 'reauthentication_not_valid', 'Nonce has expired or is invalid');
    }
    const session = await service.repo.findSessionById(sessionOf());
    if (session && Date.now() - Date.parse(session.created_at) < RECENT_SIGN_IN_MS) return;
    return refuse(
      service,
      400,
      'reauthentication_needed',
      'Password update requires reauthentication',
    );
  }

  service.updateUser = async (id, changes, redirectTo) => {
    if (changes.password == null)
      return update(id, { ...changes, password: undefined }, redirectTo);
    if (changes.password.length > 72) {
      return refuse(
        service,
        400,
        'validation_failed',
        'Password cannot be longer than 72 characters',
      );
    }
    await assertReauthenticated(id);
    const user = await update(id, changes, redirectTo);
    await service.repo.updateUser(id, { reauthentication_token: null });
    await service.repo.deleteUserSessions(id, sessionOf());
    return user;
  };
}
