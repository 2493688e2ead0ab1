import type {
  AuthMFAEnrollTOTPResponse,
  Factor,
  SupabaseClient,
  User,
} from '@supabase/supabase-js';
import { supabase } from '../../backend/supabase.ts';
import { callAuth, isProblem } from '../auth-call.ts';
import type { Entered } from '../Form.tsx';

export type NewFactor = NonNullable<AuthMFAEnrollTOTPResponse['data']>;

export function factorsOf(user: User | null | undefined): Factor[] {
  return user?.factors?.filter(({ status }) => status === 'verified') ?? [];
}

export function nameOf(factor: Pick<Factor, 'friendly_name'>): string {
  return factor.friendly_name || 'Authenticator app';
}

export async function beginFactor(friendlyName: string, signal: AbortSignal): Promise<NewFactor> {
  const { mfa } = supabase.auth;
  // On Supabase, one that was begun and left would keep its name taken.
  const { data: listed } = await callAuth(() => mfa.listFactors(), signal);
  for (const { id, status } of listed?.all ?? []) {
    if (status === 'unverified') await callAuth(() => mfa.unenroll({ factorId: id }), signal);
  }
  // An app shows this beside the code, and someone may use more than one installation.
  const issuer = `Tallywall (${location.hostname.replaceAll(':', '.')})`;
  const enrol = { factorType: 'totp', friendlyName, issuer } as const;
  return (await callAuth(() => mfa.enroll(enrol), signal)).data!;
}

/** Sends what was entered in `FactorFields`. */
export async function passFactor(
  entered: Entered,
  signal: AbortSignal,
  { auth }: SupabaseClient = supabase,
): Promise<void> {
  const answer = {
    factorId: entered('factor'),
    code: entered('factor code').replaceAll(/\s/g, ''),
  };
  await callAuth(() => auth.mfa.challengeAndVerify(answer), signal);
}

export async function removeFactor(factorId: string, signal: AbortSignal): Promise<void> {
  // It may be gone already, by another device or by an attempt whose answer was lost.
  await callAuth(() => supabase.auth.mfa.unenroll({ factorId }), signal).catch((error: unknown) => {
    if (!isProblem(error, 'mfa_factor_not_found')) throw error;
  });
  await callAuth(() => supabase.auth.refreshSession());
}
