/** PGlite has no background workers, so the work of autovacuum and the checkpointer is done here. */
import { type Database, queryValue } from './database.ts';

const WAL_BYTES_BETWEEN_CHECKPOINTS = 32 * 1024 * 1024;

const TABLES_IN_NEED = `
  select relid::regclass::text as name, bloated
  from pg_stat_all_tables
  join pg_class on pg_class.oid = relid,
  lateral (select n_dead_tup > 1000 + 0.2 * reltuples as bloated) as state
  where relkind = 'r' and (bloated or n_mod_since_analyze > 1000 + 0.2 * reltuples)`;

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
