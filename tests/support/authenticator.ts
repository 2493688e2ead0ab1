import type { SupabaseClient } from '@supabase/supabase-js';
import { TOTP } from 'otpauth';

/** What an authenticator app shows. A code works once, so a second use takes the next period's. */
export function codeOf(secret: string, periodsAhead = 0) {
  return new TOTP({ secret }).generate({ timestamp: Date.now() + periodsAhead * 30_000 });
}

/** Gives the account a second factor, which this client has then passed. */
export async function addFactor(person: SupabaseClient, friendlyName = 'Phone') {
  const { data, error } = await person.auth.mfa.enroll({ factorType: 'totp', friendlyName });
  if (error) throw error;
  const [factorId, { secret }] = [data.id, data.totp];
  const used = codeOf(secret);
  const verified = await person.auth.mfa.challengeAndVerify({ factorId, code: used });
  if (verified.error) throw verified.error;
  await person.realtime.setAuth();

  const pass = ({ auth }: SupabaseClient, code = codeOf(secret, 1)) =>
    auth.mfa.challengeAndVerify({ factorId, code });
  return { factorId, secret, used, pass };
}
