import { signal } from '@preact/signals-core';
import { expose, wrap } from 'comlink';
import { Client } from '../../src/client/client.ts';
import { liveDataset } from '../../src/client/datasets/live-dataset.ts';
import { WorkerDataset } from '../../src/client/datasets/worker-dataset.ts';
import type { Edit } from '../../src/sync/edit.ts';
import type { Transport } from '../../src/sync/transport.ts';

const ALL_ROWS = { kind: 'rows', offset: 0, limit: 1e7 } as const;

/** A worker on this thread, behind a real message channel. */
export function startWorker() {
  const { port1, port2 } = new MessageChannel();
  expose(new WorkerDataset(), port1);
  return { dataset: wrap<WorkerDataset>(port2), terminate: () => port1.close() };
}

const browsers = new WeakMap<object, string>();

/** Tabs that keep their edits in one place are in one browser, and hear each other. */
function joinBrowser(kept: object, onMessage) {
  if (!browsers.has(kept)) browsers.set(kept, crypto.randomUUID());
  const channel = new BroadcastChannel(browsers.get(kept)!);
  channel.addEventListener('message', ({ data }) => onMessage(data));
  return { post: channel.postMessage.bind(channel), close: () => channel.close() };
}

/** The client as a browser tab hosts it. Give two the same `kept` for a reload or a second tab. */
export function openTab(transport: Transport, kept = new Map<string, Edit>(), now = Date.now) {
  const refusals: string[] = [];
  const handedBack: Edit[] = [];
  const unwatches: (() => void)[] = [];
  const seeds = new Map<string, number>();
  const client = new Client({
    transport: {
      ...transport,
      download(name, args) {
        if (args.after === 0 && !args.spans)
          seeds.set(args.dataset, (seeds.get(args.dataset) ?? 0) + 1);
        return transport.download(name, args);
      },
    },
    now,
    hasNetwork: () => true,
    startWorker,
    outboxStorage: () => ({
      load: async () => [...kept.values()],
      save: (edit) => kept.set(edit.id, edit),
      remove: (edit) => kept.delete(edit.id),
      join: (onMessage) => joinBrowser(kept, onMessage),
    }),
  });
  client.events.on('refused', ({ message, edit }) => {
    refusals.push(message);
    handedBack.push(edit);
  });
  client.outbox.retryNow();

  /** Watches a signal until the tab closes, and returns a way to read it. */
  function watch(source, onValue = (_value) => {}) {
    unwatches.push(source.subscribe(onValue));
    return () => source.peek();
  }

  function watchDataset(id: string, onRows = (_rows) => {}) {
    const live = liveDataset(client, id);
    const state = watch(live.state);
    const answer = watch(
      live.answer(signal({ all: ALL_ROWS })),
      (it) => it && onRows(it.results.all.rows),
    );
    return {
      status: () => (state().status === 'gone' || answer() ? state().status : 'loading'),
      catchUp: () => live.catchUp(),
      seeds: () => seeds.get(id),
      dataset: () => state().dataset,
      /** What is on show, as `storedRows` gives them, with unconfirmed edits on top. */
      rows: () => answer()?.results.all.rows,
      /** The same as the worker has them, which may be a frame ahead. */
      readRows: async () => (await live.query(ALL_ROWS)).rows,
      edit: (rows) => client.edit({ stream: id, rows }),
    };
  }

  return {
    client,
    watch,
    watchDataset,
    refusals,
    handedBack,
    kept,
    close() {
      for (const unwatch of unwatches) unwatch();
      client.stop();
    },
  };
}

export type Tab = ReturnType<typeof openTab>;
