import type { PostgrestSingleResponse, SupabaseClient } from '@supabase/supabase-js';
import type { RowOf, ViewName } from '../model/api.ts';
import { Refusal, Unavailable, UnknownFunction } from './errors.ts';
import { keepChannel } from './keep-channel.ts';
import type { Slice, Transport } from './transport.ts';

/** Hosted Supabase returns no more than this from one request. */
const PAGE_ROWS = 1000;
/** A connection can die without a word; this is how long a request waits to find out. */
const REQUEST_TIMEOUT_MS = 60_000;
/** A large answer that has begun to arrive may share a slow line with the next. */
const LARGE_BODY_TIMEOUT_MS = 4 * REQUEST_TIMEOUT_MS;

/**
 * Our own refusals, and the faults in a request that PostgreSQL or PostgREST find. Missing
 * privileges (42501) are not among them: that is how a request made between two logins fails.
 */
const FINAL_ERROR_CODE = /^(PT4(?!01|29)|22|23|42(?!501)|54|P0|PGRST[12])/;

function unwrap<Answer>({ data, error, status }: PostgrestSingleResponse<Answer>): Answer {
  if (!error) return data;
  if (error.code === 'PGRST202') throw new UnknownFunction(400, error.message);
  if (status === 413 || FINAL_ERROR_CODE.test(error.code ?? '')) {
    // Only our own 404 means that something is gone; PostgREST's means an unknown view.
    const isOurs = error.code?.startsWith('PT') || status === 413;
    throw new Refusal(isOurs ? status : 400, error.message);
  }
  if (error.code === 'PT429') throw new Unavailable(error.message, { status });
  const cause = status === 0 ? 'cannot be reached' : `is not answering properly (${status})`;
  throw new Unavailable(`The server ${cause}.`, { status, cause: error });
}

/** Gives up when the time is up or the caller does. */
async function answerOf<Answer>(
  send: (signal: AbortSignal) => PromiseLike<PostgrestSingleResponse<Answer>>,
  signal?: AbortSignal,
): Promise<Answer> {
  const patience = new AbortController();
  const giveUp = (): void => patience.abort();
  const deadline = setTimeout(giveUp, REQUEST_TIMEOUT_MS);
  signal?.addEventListener('abort', giveUp);
  const response = await send(patience.signal);
  clearTimeout(deadline);
  signal?.removeEventListener('abort', giveUp);
  return unwrap(response);
}

/** For each download, which is known by its signal, what takes its answer. */
const downloads = new WeakMap<AbortSignal, (response: Response) => Promise<void>>();

/**
 * Give this to `createClient` as `global.fetch`. supabase-js parses every answer, so this takes
 * those of `download` before they get there.
 */
export function withDownloads(send: typeof fetch): typeof fetch {
  return async (address, init) => {
    const response = await send(address, init);
    const take = init?.signal && downloads.get(init.signal);
    if (!take || !response.ok) return response;
    await take(response);
    return new Response();
  };
}

export function supabaseTransport(supabase: SupabaseClient): Transport {
  return {
    call: (name, args, signal) =>
      answerOf((timely) => supabase.rpc<string, object>(name, args).abortSignal(timely), signal),

    async download(name, args) {
      const patience = new AbortController();
      const giveUpIn = (ms: number): ReturnType<typeof setTimeout> =>
        setTimeout(() => patience.abort(), ms);
      let deadline = giveUpIn(REQUEST_TIMEOUT_MS);
      let bytes: ArrayBuffer | undefined;

      downloads.set(patience.signal, async (response) => {
        clearTimeout(deadline);
        deadline = giveUpIn(LARGE_BODY_TIMEOUT_MS);
        bytes = await response.arrayBuffer();
      });
      const outcome = await supabase.rpc<string, object>(name, args).abortSignal(patience.signal);
      clearTimeout(deadline);
      unwrap(outcome);
      if (!bytes) throw new Error('This client was not made with `withDownloads`.');
      return new Uint8Array(bytes);
    },

    async select<View extends ViewName>(view: View, slice: Slice<View>) {
      const rows: RowOf<View>[] = [];
      for (;;) {
        const last = rows.at(-1);
        const all = supabase.from<string, never>(view).select<'*', RowOf<View>>().match(slice);
        const request = (last ? all.gt('id', last.id) : all).order('id').limit(PAGE_ROWS);
        const page = await answerOf((timely) => request.abortSignal(timely));
        rows.push(...page);
        if (page.length < PAGE_ROWS) return rows;
      }
    },

    listen(topic, listener) {
      return keepChannel(supabase, topic, {
        prepare: (channel) =>
          channel.on('broadcast', { event: '*' }, ({ event, payload }) =>
            listener.onMessage(event, payload),
          ),
        onJoined: (joined) => listener.onJoined(joined),
      });
    },
  };
}
