import type { AnswerOf, ArgsOf, Exact, FunctionName } from '../model/api.ts';
import type { Column } from '../model/column.ts';
import type { FeedImportPlan, FeedTarget } from '../model/feed.ts';
import type { ImportCounts } from '../model/import.ts';
import { DISK_FULL } from '../model/limits.ts';
import type { Confinement } from '../model/part.ts';
import type { ImportSteps } from '../sync/run-import.ts';
import { FeedError, type Place } from './feed-error.ts';

export interface RpcError {
  code?: string | null;
  message: string;
  details?: string | null;
}

/** supabase-js's `rpc`, as a visitor who is not signed in. */
export type Rpc = (
  name: string,
  args: Record<string, unknown>,
) => PromiseLike<{ data: unknown; error: RpcError | null }>;

export interface DirectWrite extends Omit<Confinement, 'span'> {
  mode: 'append' | 'merge' | 'delete';
  /** A JSON list of cells by column id. */
  rows: string;
  /** With stand-in ids, which `rows` uses too. */
  new_columns?: Column[];
  key_columns?: string[];
}

/** The SQL functions that one request may call, with its key. */
export class FeedDatabase {
  readonly #rpc: Rpc;
  readonly #key: string;
  readonly #idempotency: { idempotency_key: string | null };

  constructor(rpc: Rpc, key: string, idempotencyKey: string | null) {
    this.#rpc = rpc;
    this.#key = key;
    this.#idempotency = { idempotency_key: idempotencyKey };
  }

  /** `answer` is the first one given to this request's idempotency key, if any. */
  describe(): Promise<FeedTarget & { answer: ImportCounts | null }> {
    return this.#call('describe_feed', this.#idempotency);
  }

  write(write: DirectWrite): Promise<ImportCounts> {
    return this.#call('write_feed', { ...write, ...this.#idempotency });
  }

  begin(id: string, plan: FeedImportPlan): ReturnType<ImportSteps['begin']> {
    return this.#call('begin_feed_import', { import: id, ...plan });
  }

  /** The steps after `begin`. */
  steps(id: string): Omit<ImportSteps, 'begin'> {
    return {
      writeBatch: (batch, rows) => this.#call('write_feed_batch', { import: id, batch, rows }),
      finish: (batches) =>
        this.#call('finish_feed_import', { import: id, batches, ...this.#idempotency }),
      cancel: () => this.#call('cancel_feed_import', { import: id }),
    };
  }

  async logRefusal(mode: string, { status, message }: FeedError): Promise<void> {
    await this.#call('log_feed_refusal', { mode, status, message });
  }

  async #call<Name extends FunctionName, Args extends Omit<ArgsOf<Name>, 'key'>>(
    name: Name,
    args: Exact<Args, ArgsOf<Name>>,
  ): Promise<AnswerOf<Name>> {
    const { data, error } = await this.#rpc(name, { key: this.#key, ...args });
    if (!error) return data as AnswerOf<Name>;

    const status = /^PT(4\d\d)$/.exec(error.code ?? '')?.[1];
    if (status)
      throw new FeedError(
        Number(status),
        error.message,
        JSON.parse(error.details ?? '{}') as Place,
      );
    if (error.code === '53100') throw new FeedError(503, DISK_FULL);
    // SQLSTATE class 22 is data that PostgreSQL cannot hold.
    if (error.code?.startsWith('22'))
      throw new FeedError(400, `The data is malformed: ${error.message}.`);
    throw new Error(`${name} failed: ${error.message}`);
  }
}
