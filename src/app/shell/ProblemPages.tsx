import { CloudOff, Compass, TriangleAlert } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'wouter';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { NOT_DOWNLOADED } from '../../ui/error-message.ts';
import styles from './Frame.module.css';
import { reloadWhenServerAnswers } from './reload.ts';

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

function NotDownloadedPage(): ReactNode {
  useEffect(reloadWhenServerAnswers, []);
  return (
    <EmptyState className={styles.centred} icon={CloudOff} title="This needs a connection">
      This part of Tallywall has not been downloaded yet. The page reloads by itself when the server
      answers, and your edits are kept.
    </EmptyState>
  );
}

export function CrashPage({ message }: { message: string }): ReactNode {
  if (message === NOT_DOWNLOADED) return <NotDownloadedPage />;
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
