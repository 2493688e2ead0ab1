import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { newId } from '../../src/model/id.ts';
import { DatasetCopy } from '../../src/sync/dataset-copy.ts';
import { DatasetReplica } from '../../src/sync/dataset-replica.ts';
import type { Edit, RowEdit } from '../../src/sync/edit.ts';
import { EntityReplica } from '../../src/sync/entity-replica.ts';
import { Outbox } from '../../src/sync/outbox.ts';
import { StreamFollower, type StreamState } from '../../src/sync/stream-follower.ts';
import type { Transport } from '../../src/sync/transport.ts';

const CLOCK = { now: 0, timeZone: 'UTC', weekStart: 1 };

/** What a browser tab runs, without the browser. Give two the same `kept` to act out a reload. */
export function openTab(transport: Transport, kept = new Map<string, Edit>()) {
  const refusals: string[] = [];
  const followers: StreamFollower<never>[] = [];
  let waiting = 0;
  const outbox = new Outbox({
    transport,
    storage: {
      load: async () => [...kept.values()],
      save: (edit) => kept.set(edit.id, edit),
      remove: (edit) => kept.delete(edit.id),
    },
    onRefused: ({ message }) => refusals.push(message),
    onWaiting: (count) => (waiting = count),
  });

  function follow(stream: string, replica) {
    let state: StreamState = { status: 'loading', isUnreachable: false };
    const follower = new StreamFollower({
      transport,
      stream,
      replica,
      onState: (it) => (state = it),
    });
    followers.push(follower);
    outbox.watch(stream, replica);
    return { status: () => state.status, catchUp: () => follower.catchUp() };
  }

  function watchDataset(dataset: string, onWhole = () => {}) {
    const copy = new DatasetCopy((columns) => new DatasetEngine(columns));
    let seeds = 0;
    const replica = new DatasetReplica({
      transport,
      outbox,
      dataset,
      copy,
      onProgress: ({ loaded }) => (seeds += loaded === 0 ? 1 : 0),
      onWhole,
      onEdited() {},
    });
    return {
      ...follow(dataset, replica),
      seeds: () => seeds,
      dataset: () => copy.shown?.dataset,
      /** As `storedRows` gives them, with unconfirmed edits on top. */
      rows: () => copy.shown?.store.query({ kind: 'rows', offset: 0, limit: 1e7 }, CLOCK).rows,
      edit: (rows: Partial<RowEdit>) =>
        outbox.send({
          id: newId(),
          stream: dataset,
          byHand: true,
          rows: { add: [], patch: [], remove: [], ...rows },
        }),
    };
  }

  function watchEntities(stream: string, views: Record<string, string>) {
    let entities;
    const onEntities = (latest) => (entities = latest);
    const replica = new EntityReplica({ transport, outbox, stream, views, onEntities });
    return {
      ...follow(stream, replica),
      rows: (view: string) => [...(entities?.[view].values() ?? [])],
      edit: (call: string, args: object, preview = []) =>
        outbox.send({ id: newId(), stream, call, args, preview }),
    };
  }

  return {
    watchDataset,
    watchEntities,
    refusals,
    kept,
    outbox,
    waiting: () => waiting,
    close() {
      outbox.stop();
      for (const follower of followers) follower.stop();
    },
  };
}

export type Tab = ReturnType<typeof openTab>;
