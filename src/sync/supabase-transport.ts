import type { PostgrestSingleResponse, SupabaseClient } from '@supabase/supabase-js';
import type { Entity } from '../model/stream.ts';
import { Refusal, Unavailable } from './errors.ts';
import { keepChannel } from './keep-channel.ts';
import type { Transport, ViewSlice } from './transport.ts';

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
  if (status === 413 || FINAL_ERROR_CODE.test(error.code ?? '')) {
    // Only our own 404 means that something is gone; PostgREST's means an unknown function.
    const isOurs = error.code?.startsWith('PT') || status === 413;
    throw new Refusal(isOurs ? status : 400, error.message);
  }
  const cause = status === 0 ? 'cannot be reached' : `is not answering properly (${status})`;
  throw new Unavailable(`The server ${cause}.`, { cause: error });
}

async function firstChunkOf(response: Response): Promise<Uint8Array> {
  const reader = response.clone().body?.getReader();
  const chunk = await reader?.read();
  reader?.cancel().catch(() => {});
  return chunk?.value ?? new Uint8Array(0);
}

export function supabaseTransport(supabase: SupabaseClient): Transport {
  return {
    async call<Answer>(name: string, args: object = {}) {
      const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
      return unwrap<Answer>(await supabase.rpc(name, args).abortSignal(timeout));
    },

    async download(name, args, onHead) {
      const patience = new AbortController();
      const giveUpIn = (ms: number): ReturnType<typeof setTimeout> =>
        setTimeout(() => patience.abort(), ms);
      let deadline = giveUpIn(REQUEST_TIMEOUT_MS);
      let bytes = new ArrayBuffer(0);

      // supabase-js parses every answer, so a good one is taken before it gets there.
      const request = supabase.rpc(name, args).abortSignal(patience.signal);
      const send = request['fetch'];
      request['fetch'] = async (...parameters) => {
        const response = await send(...parameters);
        if (!response.ok) return response;
        clearTimeout(deadline);
        deadline = giveUpIn(LARGE_BODY_TIMEOUT_MS);
        void firstChunkOf(response).then(onHead, () => {});
        bytes = await response.arrayBuffer();
        return new Response();
      };
      const outcome = await request;
      clearTimeout(deadline);
      unwrap(outcome);
      return new Uint8Array(bytes);
    },

    async select<Row extends Entity>({ view, column, value }: ViewSlice) {
      const rows: Row[] = [];
      for (;;) {
        const last = rows.at(-1);
        const slice = supabase.from(view).select().eq(column, value);
        const request = (last ? slice.gt('id', last.id) : slice).order('id').limit(PAGE_ROWS);
        const page = unwrap<Row[]>(
          await request.abortSignal(AbortSignal.timeout(REQUEST_TIMEOUT_MS)),
        );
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
