import { useAtomValue } from 'jotai';
import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isKnownZone } from '../../model/zone.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { calendarAtom } from '../state/atoms.ts';
import styles from './Frame.module.css';

/** Around a page that shows times, or numbers that depend on when a day begins. */
export function InKnownZone({ children }: { children: ReactNode }): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  if (isKnownZone(timeZone)) return children;
  const settings = (
    <Button asChild>
      <Link href="/settings/workspace">Workspace settings</Link>
    </Button>
  );
  return (
    <EmptyState
      className={styles.centred}
      icon={Globe}
      title={`This browser does not know the time zone “${timeZone}”`}
      action={settings}
    >
      Dates and totals would be wrong without it. Update the browser, or have an owner choose
      another time zone for the workspace.
    </EmptyState>
  );
}
