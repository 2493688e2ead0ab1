import { atom, type Atom, type PrimitiveAtom } from 'jotai';
import { atomFamily } from 'jotai-family';
import {
  EntityReplica,
  type Entities,
  type ViewColumns,
  type Views,
} from '../../sync/entity-replica.ts';
import type { StreamStatus } from '../../sync/stream-follower.ts';
import { transport } from './backend.ts';
import { onAccessChanged } from './doubts.ts';
import { outbox } from './edits.ts';
import { follow, type Following } from './follow.ts';
import { onceAFrame } from './once-a-frame.ts';
import { SharedResources, type Closable } from './shared-resources.ts';
import { store } from './store.ts';

const LINGER_MS = 5000;

export interface LiveEntities<V> {
  status: StreamStatus;
  /** Absent until loaded, and again once gone. */
  entities?: Entities<V>;
  /** The stream's present topic, after which its room is named. */
  topic?: string;
}

/**
 * Declares a kind of stream by the views that it carries, and returns the atom for each stream of
 * that kind. A stream is followed for as long as its atom is mounted.
 */
export function entityStream<V extends Views<V>>(
  views: ViewColumns<V>,
): (id: string) => Atom<LiveEntities<V>> {
  const atoms = atomFamily((id: string): PrimitiveAtom<LiveEntities<V>> => {
    const liveAtom = atom<LiveEntities<V>>({ status: 'loading' });
    liveAtom.onMount = () => streams.hold(id)[1];
    return liveAtom;
  });
  const streams: SharedResources<Closable> = new SharedResources(
    (id) => openStream(id, views, atoms(id)),
    LINGER_MS,
  );
  return atoms;
}

function openStream<V extends Views<V>>(
  stream: string,
  views: ViewColumns<V>,
  liveAtom: PrimitiveAtom<LiveEntities<V>>,
): Closable {
  let live: LiveEntities<V> = { status: 'loading' };
  const publish = onceAFrame(() => store.set(liveAtom, live));

  function update(next: LiveEntities<V>): void {
    live = next;
    publish();
  }

  function start(): Following {
    const replica = new EntityReplica<V>({
      transport,
      outbox: outbox(),
      stream,
      views,
      onEntities: (entities) => live.status !== 'gone' && update({ ...live, entities }),
      // Not a frame later: the next keystroke builds on this one.
      onEdited: () => store.set(liveAtom, live),
    });
    return follow({
      stream,
      replica,
      onState: ({ status, topic }) =>
        update({ status, topic, entities: status === 'gone' ? undefined : live.entities }),
    });
  }

  let following = start();
  // What was gone may have been granted again.
  const stopWatchingAccess = onAccessChanged(() => {
    if (live.status !== 'gone') return;
    following.stop();
    live = { status: 'loading' };
    following = start();
  });

  return {
    close() {
      following.stop();
      stopWatchingAccess();
      update({ status: 'loading' });
    },
  };
}
