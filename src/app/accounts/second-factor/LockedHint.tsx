import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { accountAtom } from '../account.ts';
import { withNext } from '../entry/next-page.ts';

/** For a link that finds nothing. The server does not say what a locked workspace holds. */
export function LockedHint(): ReactNode {
  const [path] = useLocation();
  const names = useAtomValue(accountAtom)?.locked_workspaces.map(({ name }) => `“${name}”`);
  if (!names?.length) return null;
  return (
    <p>
      If it is in {new Intl.ListFormat('en', { type: 'disjunction' }).format(names)},{' '}
      <Link href={withNext('/second-factor', path + location.search)}>set up a second factor</Link>{' '}
      to open it.
    </p>
  );
}
