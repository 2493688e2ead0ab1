/** PGlite has no background workers, so the work of autovacuum and the checkpointer is done here. */
import { type Database, queryValue } from './database.ts';

const WAL_BYTES_BETWEEN_CHECKPOINTS = 32 * 1024 * 1024;
/** A vacuum cannot be divided, and from this size on people would notice it. */
const LARGE_TABLE_BYTES = 64 * 1024 * 1024;
/** For how many rounds a large table must be left alone before it is vacuumed. */
const LULL_ROUNDS = 6;

interface TableState {
  name: string;
  bytes: number;
  /** A count that each write raises. */
  writes: number;
  /** Dead rows for each live one. */
  bloat: number;
  isUnanalysed: boolean;
}

/** A few large values that are rewritten leave their dead rows in the table's TOAST table. */
const TABLES_IN_NEED = `
  select * from (
    select
      own.oid::regclass::text as name,
      own.relpages * 8192::float8 as bytes,
      (pg_stat_get_tuples_inserted(own.oid) + pg_stat_get_tuples_updated(own.oid)
        + pg_stat_get_tuples_deleted(own.oid))::float8 as writes,
      greatest(
        (pg_stat_get_dead_tuples(own.oid) - 1000) / greatest(own.reltuples, 1),
        (pg_stat_get_dead_tuples(toast.oid) - 1000) / greatest(toast.reltuples, 1)
      ) as bloat,
      pg_stat_get_mod_since_analyze(own.oid) > 1000 + 0.2 * own.reltuples as "isUnanalysed"
    from pg_class as own
    left join pg_class as toast on toast.oid = own.reltoastrelid
    where own.relkind = 'r'
  ) as tables
  where bloat > 0.2 or "isUnanalysed"`;

/** Wraps each statement that takes longer the larger the data is. */
type Slowly = (work: () => Promise<unknown>) => Promise<unknown>;

export class Upkeep {
  readonly #database: Database;
  readonly #slowly: Slowly;
  readonly #largeBytes: number;
  readonly #lulls = new Map<string, { writes: number; rounds: number }>();

  constructor(database: Database, slowly: Slowly, largeBytes = LARGE_TABLE_BYTES) {
    this.#database = database;
    this.#slowly = slowly;
    this.#largeBytes = largeBytes;
  }

  async round(): Promise<void> {
    await this.#database.query('select pg_stat_force_next_flush()');
    const { rows: tables } = await this.#database.query<TableState>(TABLES_IN_NEED);
    for (const table of tables) {
      if (this.#isTimeToVacuum(table))
        await this.#slowly(() => this.#run(`vacuum (analyze) ${table.name}`));
      // This reads only a sample, so a silence during it is a hang like any other.
      else if (table.isUnanalysed) await this.#run(`analyze ${table.name}`);
    }
    const walBytes = await queryValue<number>(
      this.#database,
      'select (pg_current_wal_insert_lsn() - redo_lsn)::bigint from pg_control_checkpoint()',
    );
    if ((walBytes ?? 0) > WAL_BYTES_BETWEEN_CHECKPOINTS)
      await this.#slowly(() => this.#run('checkpoint'));
  }

  /** A large table waits for a lull in its writes, but not beyond doubling its size. */
  #isTimeToVacuum({ name, bytes, writes, bloat }: TableState): boolean {
    const lull = this.#lulls.get(name);
    const rounds = lull?.writes === writes ? lull.rounds + 1 : 0;
    this.#lulls.set(name, { writes, rounds });
    return bloat > (bytes < this.#largeBytes || rounds >= LULL_ROUNDS ? 0.2 : 1);
  }

  #run(statement: string): Promise<unknown> {
    return this.#database.givingWay(() => this.#database.script(statement));
  }
}
