import type { AnswerOf, ArgsOf, Exact, FunctionName, RowOf, ViewName } from '../model/api.ts';

export interface TopicListener {
  onMessage: (event: string, payload: unknown) => void;
  /** Called with true at each join, and with false when the channel is lost or turned away. */
  onJoined: (joined: boolean) => void;
}

/** The rows of a view that have these values. */
export type Slice<View extends ViewName> = { [Column in keyof RowOf<View>]?: string };

/** All that sync needs of a backend. Requests reject with `Refusal` or `Unavailable`. */
export interface Transport {
  /** Calls a SQL function. */
  call<Name extends FunctionName, Args extends ArgsOf<Name>>(
    name: Name,
    args: Exact<Args, ArgsOf<Name>>,
    signal?: AbortSignal,
  ): Promise<AnswerOf<Name>>;
  /** The same, for an answer that is too large to parse here. */
  download<Name extends FunctionName>(
    name: Name,
    args: ArgsOf<Name>,
  ): Promise<Uint8Array<ArrayBuffer>>;
  /** In the order of their ids. */
  select<View extends ViewName>(view: View, slice: Slice<View>): Promise<RowOf<View>[]>;
  /** Stays joined to a private topic until the returned function is called. */
  listen(topic: string, listener: TopicListener): () => void;
}
