/** The ways in that an operator can turn off. */
import type { Settings } from '../settings.ts';
import { Refusal } from './refusal.ts';

/** Mailed links go with passwords: either would let in someone whom the provider has shut out. */
export function assertPasswordsOn({ PASSWORDS }: Settings): void {
  if (PASSWORDS) return;
  throw new Refusal(422, 'email_provider_disabled', 'Passwords and emailed links are turned off');
}

export function assertSignUpOpen({ OPEN_SIGN_UP }: Settings): void {
  if (!OPEN_SIGN_UP) throw new Refusal(422, 'signup_disabled', 'Signing up is turned off');
}
