import { useAtomValue } from 'jotai';
import { Link2Off, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { setLocale } from '../../model/format.ts';
import type { PublishedWidget } from '../../model/publication.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { LinkView } from '../published/LinkView.tsx';
import { connectionAtom } from '../state/atoms.ts';
import { clockSkewAtom, useServerNow } from '../state/server-clock.ts';
import { linkAtom, obstacleAtom, pictureAtom, resultsAtom } from './link.ts';
import styles from './VisitorPage.module.css';

function useSharedPicture({ id, picture = '' }: PublishedWidget): string | undefined {
  return useAtomValue(pictureAtom(`${id} ${picture}`));
}

/** What someone with a share link sees. */
export function VisitorPage(): ReactNode {
  const { boards, stale } = useAtomValue(resultsAtom);
  const link = useAtomValue(linkAtom);
  const obstacle = useAtomValue(obstacleAtom);
  const connection = useAtomValue(connectionAtom);
  const skew = useAtomValue(clockSkewAtom);
  const now = useServerNow(60_000);
  const [board] = Object.values(boards ?? {});
  setLocale(board?.head.calendar.locale);
  const [staleSince] = Object.values(stale);
  const isUnreachable = connection.status !== 'live';
  if (!link && !obstacle && !isUnreachable) return null;

  return (
    <main className={styles.page} data-embed={link?.is_embed || undefined}>
      <title>{link?.name ?? 'Tallywall'}</title>
      {!link && (
        <EmptyState
          icon={obstacle ? Link2Off : WifiOff}
          title={obstacle ?? 'The server cannot be reached. Trying again shortly.'}
          className={styles.middle}
        />
      )}
      {link && !board && (
        <p role="status" className={styles.middle}>
          <Spinner />
          {staleSince
            ? 'The numbers are not ready yet. This page will show them when they are.'
            : 'Working out the numbers…'}
        </p>
      )}
      {link && board && (
        <LinkView
          link={link}
          board={board}
          now={now}
          staleSince={staleSince ? Date.parse(staleSince) : undefined}
          offlineSince={
            connection.status === 'offline' ? (connection.since ?? 0) + skew : undefined
          }
          usePicture={useSharedPicture}
        />
      )}
    </main>
  );
}
