import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import type { Activity } from '../../../model/board.ts';
import { Avatar } from '../../../ui/Avatar.tsx';
import { RelativeTime } from '../../../ui/RelativeTime.tsx';
import { SidePanel } from '../../../ui/SidePanel.tsx';
import { membersByUserAtom } from '../../accounts/workspace-atoms.ts';
import { useBoard } from '../board-context.ts';
import { describeActivity } from './describe-activity.ts';
import styles from './together.module.css';

export function ActivityPanel({
  activity,
}: {
  activity: ReadonlyMap<string, Activity>;
}): ReactNode {
  const { openPanel } = useBoard();
  const members = useAtomValue(membersByUserAtom);
  const newestFirst = [...activity.values()].toSorted(
    (a, b) => Date.parse(b.happened_at) - Date.parse(a.happened_at),
  );

  return (
    <SidePanel title="Activity" onClose={() => openPanel(undefined)}>
      {/* A list that scrolls must be within the keyboard's reach. */}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex */}
      <ol className={styles.activity} tabIndex={0}>
        {newestFirst.map((entry) => {
          const id = entry.actor_id ?? '';
          const name = members.get(id)?.name ?? 'A former member';
          return (
            <li key={entry.id}>
              <span aria-hidden>
                <Avatar person={{ id, name }} />
              </span>
              <p>
                <strong>{name}</strong> {describeActivity(entry)}{' '}
                <RelativeTime time={entry.happened_at} />
              </p>
            </li>
          );
        })}
      </ol>
    </SidePanel>
  );
}
