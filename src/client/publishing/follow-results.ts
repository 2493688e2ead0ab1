import type { ReadonlySignal } from '@preact/signals-core';
import { dequal } from 'dequal';
import type {
  BoardUpdate,
  PublishedBoard,
  PublishedWidget,
  ResultsChange,
  ResultsPage,
  Staleness,
} from '../../model/publication.ts';
import type { StreamStatus } from '../../sync/stream-follower.ts';
import type { Client, Following } from '../client.ts';
import { onDemand } from '../signals.ts';

/** Long enough for a page that has preloaded them to arrive. */
const LINGER_MS = 3000;
/** A runner that comes back with nothing new to say sends no message. */
const RECHECK_STALE_MS = 10_000;

export interface LiveResults {
  status: StreamStatus;
  /** By id. Absent until loaded and once gone; a board is in it once it has been published. */
  boards?: Record<string, PublishedBoard>;
  stale: Staleness;
}

/** What a runner publishes to one audience, which `read` asks the database for. */
export function followResults(
  client: Client,
  read: (after?: number) => Promise<ResultsPage>,
): ReadonlySignal<LiveResults> {
  return onDemand<LiveResults>(
    { status: 'loading', stale: {} },
    (live) => {
      let isFresh = false;
      /** What a read said, to be shown together with the results that came with it. */
      let stale: Staleness = {};

      function apply(changes: ResultsChange[]): void {
        const before = live.peek();
        const boards = { ...(isFresh ? {} : before.boards) };
        for (const change of changes) {
          stale = change.stale ?? stale;
          for (const [id, update] of Object.entries(change.boards)) {
            const board = updated(boards[id], update, before.boards?.[id]);
            if (board) boards[id] = board;
          }
        }
        if (changes.length > 0 || !dequal(stale, before.stale))
          live.value = { ...before, boards, stale };
        isFresh = false;
      }

      const start = (): Following =>
        client.follow<ResultsChange>({
          stream: '',
          async read(after) {
            const page = await read(after);
            stale = page.stale;
            return page;
          },
          replica: { seed: async () => void (isFresh = true), apply },
          onState({ status }) {
            live.value = status === 'gone' ? { status, stale: {} } : { ...live.peek(), status };
          },
        });

      let following = start();
      const recheck = setInterval(() => {
        if (Object.keys(stale).length > 0) void following.catchUp();
      }, RECHECK_STALE_MS);
      // What was gone may have been granted again.
      const stopWatchingAccess = client.events.on('access', () => {
        if (live.peek().status !== 'gone') return;
        following.stop();
        following = start();
      });

      return () => {
        following.stop();
        clearInterval(recheck);
        stopWatchingAccess();
      };
    },
    LINGER_MS,
  );
}

/** Whatever is equal to what was `shown` keeps its identity, and so is not drawn again. */
function updated(
  board: PublishedBoard | undefined,
  update: BoardUpdate,
  shown: PublishedBoard | undefined,
): PublishedBoard | undefined {
  const head = update.head ?? board?.head;
  const widgets = { ...board?.widgets };
  for (const [id, widget] of Object.entries(update.widgets ?? {})) {
    if (widget) widgets[id] = keeping<PublishedWidget>(shown?.widgets[id], widget);
    else delete widgets[id];
  }
  return head && { head: keeping(shown?.head, head), widgets };
}

function keeping<Value>(before: Value | undefined, after: Value): Value {
  return before !== undefined && dequal(before, after) ? before : after;
}
