import { type AuthService, original, refuse } from './auth-service.ts';

/** Lite gives sessions to an account whose `banned_until` has not passed. */
export function refuseDisabledAccounts(service: AuthService): void {
  for (const name of ['createSessionForUser', 'createRefreshResponse'] as const) {
    const issue = original(service, name);
    service[name] = async (user, ...rest) => {
      const isDisabled = user.banned_until !== null && Date.parse(user.banned_until) > Date.now();
      if (isDisabled) return refuse(service, 400, 'user_banned', 'User is banned');
      return issue(user, ...rest);
    };
  }
}
