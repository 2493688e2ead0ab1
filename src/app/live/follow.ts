import type { Change } from '../../model/stream.ts';
import type { EditWatcher } from '../../sync/outbox.ts';
import { StreamFollower, type FollowerOptions, type Replica } from '../../sync/stream-follower.ts';
import { transport } from './backend.ts';
import { reportStreamState } from './connection.ts';
import { onDoubt } from './doubts.ts';
import { outbox } from './edits.ts';

export interface Following {
  catchUp(): Promise<void>;
  stop(): void;
}

interface FollowOptions<C extends Change> extends Omit<FollowerOptions<C>, 'transport'> {
  replica: Replica<C> & EditWatcher;
}

/** Follows a stream on behalf of this page: with its outbox, its doubts and its connection state. */
export function follow<C extends Change>(options: FollowOptions<C>): Following {
  const follower: StreamFollower<C> = new StreamFollower({
    ...options,
    transport,
    onState(state) {
      reportStreamState(follower, state);
      if (state.status === 'live') outbox().retryNow();
      options.onState(state);
    },
  });
  const stopWatchingEdits = outbox().watch(options.stream, options.replica);
  const stopDoubting = onDoubt(() => void follower.catchUp());

  return {
    catchUp: () => follower.catchUp(),
    stop() {
      follower.stop();
      stopWatchingEdits();
      stopDoubting();
      reportStreamState(follower, undefined);
    },
  };
}
