import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { sessionAtom } from '../../state/session.ts';
import { signOut } from '../sign-out.ts';

export function SignedInAs({ thenTo }: { thenTo?: string }): ReactNode {
  return (
    <>
      Signed in as {useAtomValue(sessionAtom)?.user.email}.{' '}
      <button type="button" onClick={() => void signOut({ thenTo })}>
        Sign out
      </button>
    </>
  );
}
