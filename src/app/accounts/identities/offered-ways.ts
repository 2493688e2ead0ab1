/** The ways of signing in that the backend has turned on. */
import type { Provider as ProviderId } from '@supabase/supabase-js';
import { useQuery } from '@tanstack/react-query';
import * as z from 'zod/mini';
import { COMPANY_PROVIDER } from '../../../model/sign-in.ts';
import { withRetries } from '../../../sync/retry.ts';
import { config } from '../../backend/config.ts';

export interface Provider {
  id: ProviderId;
  name: string;
  /** Supabase does not ask for these by itself. */
  scopes?: string;
  isCompany?: boolean;
}

const PROVIDERS: Provider[] = [
  { id: COMPANY_PROVIDER, name: 'Company sign-in', isCompany: true },
  { id: 'azure', name: 'Microsoft', scopes: 'email profile', isCompany: true },
  { id: 'keycloak', name: 'Keycloak', scopes: 'openid', isCompany: true },
  { id: 'github', name: 'GitHub' },
  { id: 'google', name: 'Google' },
];

export interface OfferedWays {
  providers: Provider[];
  /** And emailed links. */
  hasPasswords: boolean;
  isSignUpOpen: boolean;
  /** SAML, where the domain of an address picks the provider. */
  hasSso: boolean;
  /** Supabase keeps a password whose identity is unlinked. */
  canRemovePassword: boolean;
}

const settingsSchema = z.object({
  external: z.record(z.string(), z.unknown()),
  disable_signup: z.optional(z.boolean()),
  saml_enabled: z.optional(z.boolean()),
  embedded: z.optional(z.object({ company_name: z.optional(z.string()) })),
});

/** supabase-js has no call for Auth's settings. */
async function loadWays(): Promise<OfferedWays> {
  const response = await fetch(`${config.supabaseUrl}/auth/v1/settings`, {
    headers: { apikey: config.supabaseKey },
    signal: AbortSignal.timeout(10_000),
  });
  const { external, embedded, ...settings } = settingsSchema.parse(await response.json());
  const named = (provider: Provider): Provider =>
    provider.id === COMPANY_PROVIDER
      ? { ...provider, name: embedded?.company_name ?? provider.name }
      : provider;
  return {
    providers: PROVIDERS.filter(({ id }) => external[id] === true).map(named),
    hasPasswords: external.email !== false,
    isSignUpOpen: !settings.disable_signup,
    hasSso: settings.saml_enabled === true,
    canRemovePassword: embedded !== undefined,
  };
}

/** Nothing until the backend has said. */
export function useOfferedWays(): OfferedWays | undefined {
  return useQuery({
    queryKey: ['offered ways'],
    queryFn: ({ signal }) =>
      withRetries(loadWays, { patienceMs: Infinity, mayPass: () => true, signal }),
    gcTime: Infinity,
  }).data;
}

const isSso = (id: string): boolean => id.startsWith('sso:');

export function isCompanyProvider(id: string): boolean {
  return isSso(id) || PROVIDERS.some((it) => it.id === id && it.isCompany);
}

export function isOffered(id: string, { providers, hasPasswords, hasSso }: OfferedWays): boolean {
  if (id === 'email') return hasPasswords;
  return isSso(id) ? hasSso : providers.some((it) => it.id === id);
}

export function nameOfProvider(id: string, { providers }: OfferedWays): string {
  if (isSso(id)) return 'Single sign-on';
  return [...providers, ...PROVIDERS].find((it) => it.id === id)?.name ?? id;
}
