import type { ReadonlySignal } from '@preact/signals-core';
import { EntityReplica, type Entities, type StreamViews } from '../sync/entity-replica.ts';
import type { StreamStatus } from '../sync/stream-follower.ts';
import type { Client, Following } from './client.ts';
import { onDemand } from './signals.ts';
import { onceAFrame } from './throttle.ts';

const LINGER_MS = 5000;

export const WORKSPACE_VIEWS = {
  workspaces: 'id',
  members: 'workspace_id',
  datasets: 'workspace_id',
  imports: 'workspace_id',
  files: 'workspace_id',
  boards: 'workspace_id',
  deleted_boards: 'workspace_id',
  paired_screens: 'workspace_id',
  alerts: 'workspace_id',
  destinations: 'workspace_id',
  sources: 'workspace_id',
} as const satisfies StreamViews;

export const BOARD_VIEWS = {
  boards: 'id',
  widgets: 'board_id',
  board_activity: 'board_id',
} as const satisfies StreamViews;

export const DISCUSSION_VIEWS = { comments: 'discussion_id' } as const satisfies StreamViews;

export const SCREEN_VIEWS = { screens: 'id' } as const satisfies StreamViews;

export type WorkspaceEntities = Entities<typeof WORKSPACE_VIEWS>;
export type BoardEntities = Entities<typeof BOARD_VIEWS>;

export interface LiveEntities<Views extends StreamViews> {
  status: StreamStatus;
  /** Absent until loaded, and again once gone. */
  entities?: Entities<Views>;
  /** The last change that `entities` holds. */
  seq?: number;
  /** The stream's present topic, after which its room is named. */
  topic?: string;
}

/** The rows that a stream carries, with the user's unconfirmed edits on top. */
export function followEntities<Views extends StreamViews>(
  client: Client,
  stream: string,
  views: Views,
): ReadonlySignal<LiveEntities<Views>> {
  const loading: LiveEntities<Views> = { status: 'loading' };
  return onDemand(
    loading,
    (shown) => {
      let live = loading;
      const show = (): void => void (shown.value = live);
      const showSoon = onceAFrame(show);

      function update(next: LiveEntities<Views>): void {
        live = next;
        showSoon();
      }

      function start(): Following {
        const replica = new EntityReplica({
          transport: client.host.transport,
          outbox: client.outbox,
          stream,
          views,
          onEntities: (entities, seq) =>
            live.status !== 'gone' && update({ ...live, entities, seq }),
          // Not a frame later: the next keystroke builds on this one.
          onEdited: show,
        });
        return client.follow({
          stream,
          replica,
          edits: replica,
          read: (after) => replica.read(after),
          onState: ({ status, topic }) => update({ ...(status !== 'gone' && live), status, topic }),
        });
      }

      let following = start();
      // What was gone may have been granted again.
      const stopWatchingAccess = client.events.on('access', () => {
        if (live.status !== 'gone') return;
        following.stop();
        live = loading;
        following = start();
      });

      return () => {
        following.stop();
        stopWatchingAccess();
        live = loading;
      };
    },
    LINGER_MS,
  );
}
