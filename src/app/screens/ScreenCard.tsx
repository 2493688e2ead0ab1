import clsx from 'clsx';
import { useAtomValue } from 'jotai';
import { Megaphone, MonitorUp, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatCount } from '../../model/format.ts';
import { commandsAt, isOnline, type Screen } from '../../model/screen.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { InlineName } from '../../ui/InlineName.tsx';
import { formatRelativeTime } from '../../ui/RelativeTime.tsx';
import { Skeleton } from '../../ui/Skeleton.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { boardsAtom } from '../boards/board-atoms.ts';
import { screenStreamAtom } from '../state/atoms.ts';
import { useServerNow } from '../state/server-clock.ts';
import { commandWithToast, renameScreen } from './screen-actions.ts';
import { ScreenActions } from './ScreenActions.tsx';
import styles from './Screens.module.css';

interface ScreenProps {
  screen: Screen;
  now: number;
}

export function ScreenCard({ id }: { id: string }): ReactNode {
  const { status, entities } = useAtomValue(screenStreamAtom(id));
  const canEdit = useAtomValue(canEditAtom);
  const now = useServerNow(2000);
  const screen = entities?.screens.get(id);
  if (!screen) return status !== 'gone' && <Skeleton className={styles.placeholder} />;

  return (
    <article aria-label={screen.name} className={styles.card}>
      <div className={styles.heading}>
        <h2 className="truncate">
          <InlineName
            value={screen.name}
            label="Screen name"
            readOnly={!canEdit}
            onRename={(name) => renameScreen(id, name)}
          />
        </h2>
        {isOnline(screen, now) ? (
          <Badge tone="success" dot>
            Online
          </Badge>
        ) : (
          <Badge tone="warning" icon={WifiOff}>
            Last seen {formatRelativeTime(Date.parse(screen.seen_at), now)}
          </Badge>
        )}
      </div>
      <Facts screen={screen} now={now} />
      <CommandsInForce screen={screen} now={now} canEdit={canEdit} />
      {canEdit && <ScreenActions screen={screen} />}
    </article>
  );
}

function Facts({ screen, now }: ScreenProps): ReactNode {
  const boards = useAtomValue(boardsAtom);
  const shown = boards.get(screen.shown_board_id ?? '');
  const names = screen.playlist.flatMap(({ board }) => boards.get(board)?.name ?? []);
  return (
    <dl className={styles.facts}>
      <dt>{isOnline(screen, now) ? 'Showing' : 'Last showed'}</dt>
      <dd className="truncate">
        {shown ? <Link href={`/boards/${shown.id}`}>{shown.name}</Link> : 'Nothing'}
        {screen.is_paused && <span className="muted"> (paused)</span>}
      </dd>
      <dt>Playlist</dt>
      <dd className="truncate" title={names.join(', ')}>
        {formatCount(names.length, 'board')}
        {names.length > 1 && <span className="muted">: {names.join(', ')}</span>}
      </dd>
      <dt>Resolution</dt>
      <dd className="tabular">
        {screen.width ? `${screen.width} × ${screen.height}` : 'Not known yet'}
      </dd>
    </dl>
  );
}

function CommandsInForce({ screen, now, canEdit }: ScreenProps & { canEdit: boolean }): ReactNode {
  const { featuredBoard, announcement } = commandsAt(screen, now);
  const commands = [
    {
      name: 'feature_board',
      icon: MonitorUp,
      text: useAtomValue(boardsAtom).get(featuredBoard ?? '')?.name,
      until: screen.featured_until,
      action: 'Back to playlist',
      done: 'The screen is back on its playlist',
    },
    {
      name: 'announce_on_screen',
      icon: Megaphone,
      text: announcement,
      until: screen.announcement_until,
      action: 'Take down',
      done: 'The announcement is down',
    },
  ] as const;

  return commands
    .filter(({ text }) => text !== undefined)
    .map(({ name, icon: Icon, text, until, action, done }) => (
      <div key={name} className={styles.command}>
        <Icon aria-hidden />
        <span className="truncate" title={text}>
          {text}
        </span>
        <span className={clsx(styles.left, 'tabular')}>{until && timeLeft(until, now)}</span>
        {canEdit && (
          <Button size="sm" onClick={() => commandWithToast(screen.id, name, done)}>
            {action}
          </Button>
        )}
      </div>
    ));
}

function timeLeft(until: string, now: number): string {
  const minutes = Math.max(Math.round((Date.parse(until) - now) / 60_000), 1);
  return minutes < 90 ? `${minutes} min left` : `${Math.round(minutes / 60)} h left`;
}
