import { type AuthService, original, refuse } from './auth-service.ts';

/**
 * When addresses need no confirmation, Lite hands over an account to anyone who claims its address:
 * by signing up again while it is unconfirmed, or by listing it, unverified, with a provider.
 */
export function preventTakeovers(service: AuthService, confirmsEmail: boolean): void {
  const signUp = original(service, 'signUp');
  const link = original(service, 'determineAccountLinking');

  service.signUp = async (email, ...rest) => {
    if (!confirmsEmail && email && (await service.repo.findUserByEmail(email))) {
      return refuse(service, 422, 'user_already_exists', 'User already registered');
    }
    return signUp(email, ...rest);
  };

  service.determineAccountLinking = (emails, ...rest) => {
    const verified = emails.filter((email) => email.verified);
    if (verified.some((email) => email.primary)) return link(verified, ...rest);
    return refuse(
      service,
      422,
      'provider_email_needs_verification',
      'Verify your email address with the provider',
    );
  };
}
