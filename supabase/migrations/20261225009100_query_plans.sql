-- A dataset can grow from nothing to a million rows between two ANALYZEs, and a plan made while it
-- was small would then read all of it for each row written. Every query on records has exactly one
-- index that suits it, so the functions through which they are reached rule out the other ways.
-- Ruling a plan out inflates its cost, which would set off the JIT compiler.
--
-- Replacing one of these functions drops its settings: state them again.
do $$
declare
  name regproc;
begin
  foreach name in array '{
    public.read_records, public.maintain, private.write_records, private.write_feed_rows,
    private.stage_batch, private.finish_import, private.clear_stopped_import
  }'::regproc[] loop
    execute format(
      'alter function %s set enable_seqscan = off set enable_bitmapscan = off set jit = off', name
    );
  end loop;
end $$;

-- Left alone, PostgreSQL plans these afresh for each call, which can take longer than the work.
alter function private.write_records set plan_cache_mode = force_generic_plan;
alter function public.read_records set plan_cache_mode = force_generic_plan;
alter function private.check_cells set plan_cache_mode = force_generic_plan;
