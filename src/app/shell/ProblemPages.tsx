import { Compass, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import styles from './Frame.module.css';

export function NotFoundPage(): ReactNode {
  const home = (
    <Button asChild>
      <Link href="/">Go home</Link>
    </Button>
  );
  return (
    <EmptyState className={styles.centred} icon={Compass} title="Page not found" action={home}>
      There is nothing at this address. Check that the link was copied whole.
    </EmptyState>
  );
}

export function CrashPage({ message }: { message: string }): ReactNode {
  return (
    <EmptyState
      className={styles.centred}
      icon={TriangleAlert}
      title="This page could not be shown"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      <p>Your edits are kept. Check your connection, then reload.</p>
      <code>{message}</code>
    </EmptyState>
  );
}
