import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import * as z from 'zod/mini';
import { Button } from '../../../ui/Button.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { config } from '../../backend/config.ts';
import { supabase } from '../../backend/supabase.ts';
import { callAuth } from '../auth-call.ts';
import styles from './EntryPage.module.css';
import { returnAddress } from './next-page.ts';

const PROVIDERS = [
  { provider: 'github', name: 'GitHub' },
  { provider: 'google', name: 'Google' },
] as const;
type Provider = (typeof PROVIDERS)[number];

const settingsSchema = z.object({ external: z.record(z.string(), z.unknown()) });

/** supabase-js has no call for Auth's settings. */
async function loadProviders(): Promise<Provider[]> {
  const response = await fetch(`${config.supabaseUrl}/auth/v1/settings`, {
    headers: { apikey: config.supabaseKey },
  });
  const { external } = settingsSchema.parse(await response.json());
  return PROVIDERS.filter(({ provider }) => external[provider] === true);
}

/** The ways in without a password: any that are given, and the providers that are configured. */
export function OtherWays({ next, children }: { next: string; children?: ReactNode }): ReactNode {
  const { data: providers = [] } = useQuery({ queryKey: ['providers'], queryFn: loadProviders });
  if (providers.length === 0 && !children) return null;

  function leaveFor({ provider }: Provider): void {
    const options = { redirectTo: returnAddress('/sign-in', next) };
    callAuth(() => supabase.auth.signInWithOAuth({ provider, options })).catch(showErrorToast);
  }

  return (
    <>
      <p className={styles.or}>or</p>
      <Stack gap={2}>
        {providers.map((it) => (
          <Button key={it.provider} onClick={() => leaveFor(it)}>
            Continue with {it.name}
          </Button>
        ))}
        {children}
      </Stack>
    </>
  );
}
