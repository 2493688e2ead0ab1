import { randomUUID } from 'node:crypto';
import { type AuthService, original } from './auth-service.ts';

/** Lite refuses `signInAnonymously()` even when it is enabled, and calls no user anonymous. */
export function allowAnonymousSignIn(service: AuthService): void {
  const signUp = original(service, 'signUp');
  const describe = original(service, 'mapUserToResponse');

  service.signUp = async (email, password, data, redirectTo) => {
    if (email !== undefined || password !== undefined) {
      return signUp(email, password, data, redirectTo);
    }
    const user = await service.repo.createUser({
      id: randomUUID(),
      is_anonymous: true,
      raw_app_meta_data: {},
      raw_user_meta_data: data,
    });
    const session = await service.createSessionForUser(user, []);
    return { user: session.user, session };
  };

  service.mapUserToResponse = (user, ...rest) => ({
    ...describe(user, ...rest),
    is_anonymous: user.is_anonymous,
  });
}
