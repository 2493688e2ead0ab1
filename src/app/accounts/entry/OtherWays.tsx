import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Button } from '../../../ui/Button.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { supabase } from '../../backend/supabase.ts';
import { callAuth } from '../auth-call.ts';
import type { OfferedWays, Provider } from '../identities/offered-ways.ts';
import styles from './EntryPage.module.css';
import { returnAddress, withNext } from './next-page.ts';

interface OtherWaysProps {
  ways: OfferedWays;
  next: string;
  /** No form comes before them. */
  isAlone?: boolean;
  children?: ReactNode;
}

/** The ways in without a password: any that are given, and the providers that are configured. */
export function OtherWays({ ways, next, isAlone, children }: OtherWaysProps): ReactNode {
  if (ways.providers.length === 0 && !ways.hasSso && !children) return null;

  function leaveFor({ id: provider, scopes }: Provider): void {
    const options = { scopes, redirectTo: returnAddress('/sign-in', next) };
    callAuth(() => supabase.auth.signInWithOAuth({ provider, options })).catch(showErrorToast);
  }

  const leading = isAlone ? ({ variant: 'primary', size: 'lg' } as const) : {};
  return (
    <>
      {!isAlone && <p className={styles.or}>or</p>}
      <Stack gap={2}>
        {ways.providers.map((it, index) => (
          <Button key={it.id} {...(index === 0 && leading)} onClick={() => leaveFor(it)}>
            Continue with {it.name}
          </Button>
        ))}
        {ways.hasSso && (
          <Button asChild>
            <Link href={withNext('/sign-in/sso', next)}>Continue with single sign-on</Link>
          </Button>
        )}
        {children}
      </Stack>
    </>
  );
}
