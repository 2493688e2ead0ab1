import { ClockAlert, Radio, Snowflake, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatTime } from '../../model/format.ts';
import type { PublishedBoard } from '../../model/publication.ts';
import type { VisitedLink } from '../../model/share.ts';
import { isKnownZone } from '../../model/zone.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Notice } from '../../ui/Notice.tsx';
import styles from './LinkView.module.css';
import { PublishedGrid } from './PublishedGrid.tsx';
import type { UsePicture } from './PublishedWidgetView.tsx';
import { describeMoment } from './times.ts';

interface LinkViewProps {
  link: Omit<VisitedLink, 'expires_at'>;
  board: PublishedBoard;
  now: number;
  staleSince?: number;
  offlineSince?: number;
  usePicture: UsePicture;
}

/** A link's page, for its visitors and for the preview of it. */
export function LinkView(props: LinkViewProps): ReactNode {
  const { link, board, usePicture } = props;
  const { scope, calendar } = board.head;
  if (!isKnownZone(calendar.timeZone)) {
    return (
      <Notice tone="error">
        This browser does not know the time zone “{calendar.timeZone}”. Update it.
      </Notice>
    );
  }

  return (
    <div className={styles.link}>
      <header className={styles.header}>
        {/* The page around an embedded link has a title of its own. */}
        <h1 className={link.is_embed ? 'visually-hidden' : undefined}>{link.name}</h1>
        <p className={styles.scope}>{scope.join(' · ')}</p>
        <div role="status">
          <Freshness {...props} />
        </div>
      </header>
      <PublishedGrid board={board} usePicture={usePicture} />
    </div>
  );
}

function Freshness({ link, board, now, staleSince, offlineSince }: LinkViewProps): ReactNode {
  const { timeZone } = board.head.calendar;
  if (link.frozen_at) {
    const day = { day: 'numeric', month: 'short', year: 'numeric' } as const;
    const time = { hour: 'numeric', minute: '2-digit', timeZoneName: 'short', timeZone } as const;
    return (
      <Badge icon={Snowflake}>
        As of {formatTime(Date.parse(link.frozen_at), { ...day, ...time })}
      </Badge>
    );
  }
  const since = Math.min(offlineSince ?? Infinity, staleSince ?? Infinity);
  if (since === Infinity)
    return (
      <Badge tone="success" icon={Radio}>
        Live
      </Badge>
    );

  // A visitor may be anywhere, so this is by their own clock.
  const moment = describeMoment(since, now, new Intl.DateTimeFormat().resolvedOptions().timeZone);
  return (
    <Badge tone="warning" icon={offlineSince ? WifiOff : ClockAlert} data-stale>
      {offlineSince ? 'Offline, and not' : 'Not'} updated since {moment}
    </Badge>
  );
}
