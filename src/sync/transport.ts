import type { Entity } from '../model/stream.ts';

export interface TopicListener {
  onMessage: (event: string, payload: unknown) => void;
  /** Called with true at each join, and with false when the channel is lost or turned away. */
  onJoined: (joined: boolean) => void;
}

/** The rows of a view that have `value` in `column`. */
export interface ViewSlice {
  view: string;
  column: string;
  value: string;
}

/** All that sync needs of a backend. Requests reject with `Refusal` or `Unavailable`. */
export interface Transport {
  /** Calls a SQL function. */
  call<Answer>(name: string, args?: object): Promise<Answer>;
  /** The same, for an answer that is too large to parse here. `onHead` gets its first bytes early. */
  download(
    name: string,
    args: object,
    onHead: (head: Uint8Array) => void,
  ): Promise<Uint8Array<ArrayBuffer>>;
  select<Row extends Entity>(slice: ViewSlice): Promise<Row[]>;
  /** Stays joined to a private topic until the returned function is called. */
  listen(topic: string, listener: TopicListener): () => void;
}
