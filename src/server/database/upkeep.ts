/** PGlite has no background workers, so the work of autovacuum and the checkpointer is done here. */
import { type Database, queryValue } from './database.ts';

const WAL_BYTES_BETWEEN_CHECKPOINTS = 32 * 1024 * 1024;

/** A few large values that are rewritten leave their dead rows in the table's TOAST table. */
const TABLES_IN_NEED = `
  select own.oid::regclass::text as name, bloated
  from pg_class as own
  left join pg_class as toast on toast.oid = own.reltoastrelid,
  lateral (
    select pg_stat_get_dead_tuples(own.oid) > 1000 + 0.2 * own.reltuples
      or coalesce(pg_stat_get_dead_tuples(toast.oid) > 1000 + 0.2 * toast.reltuples, false) as bloated
  ) as state
  where own.relkind = 'r'
    and (bloated or pg_stat_get_mod_since_analyze(own.oid) > 1000 + 0.2 * own.reltuples)`;

/** `slowly` wraps each statement that takes longer the larger the data is. */
export async function keepUp(
  database: Database,
  slowly: (work: () => Promise<unknown>) => Promise<unknown>,
): Promise<void> {
  await database.query('select pg_stat_force_next_flush()');
  const { rows } = await database.query<{ name: string; bloated: boolean }>(TABLES_IN_NEED);
  for (const { name, bloated } of rows) {
    if (bloated) await slowly(() => database.script(`vacuum (analyze) ${name}`));
    // This reads only a sample, so a silence during it is a hang like any other.
    else await database.script(`analyze ${name}`);
  }
  const walBytes = await queryValue<number>(
    database,
    'select (pg_current_wal_insert_lsn() - redo_lsn)::bigint from pg_control_checkpoint()',
  );
  if ((walBytes ?? 0) > WAL_BYTES_BETWEEN_CHECKPOINTS)
    await slowly(() => database.script('checkpoint'));
}
