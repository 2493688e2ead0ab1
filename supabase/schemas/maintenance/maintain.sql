-- Clean-up. Each chore does a bounded amount and returns whether it has more to do. One that takes a
-- dataset at a time picks at random, so that one which is slow or failing cannot starve the rest.
-- The chores are defined beside their features.

-- Run it every minute, and again at once while it answers {"more": true}. The caller removes
-- "files" through the Storage API, which is the only way that Supabase allows. A chore that fails is
-- undone and named in "failures", and the others carry on.
create function public.maintain()
returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  chores constant regproc[] := '{
    private.clear_stopped_imports,
    private.clear_import_matches,
    private.clear_dropped_datasets,
    private.prune_generations,
    private.prune_import_history,
    private.prune_changes,
    private.prune_mutations,
    private.prune_invitations,
    private.clear_abandoned_uploads,
    private.purge_deleted_boards,
    private.apply_row_limits,
    private.expire_records,
    private.end_featured_boards,
    private.clear_unpaired_screens,
    private.list_updated_datasets,
    private.list_edited_boards
  }';
  chore regproc;
  has_more boolean;
  more boolean := false;
  failures text[] := '{}';
begin
  foreach chore in array chores loop
    begin
      execute format('select %s()', chore) into has_more;
      more := more or has_more;
    exception when others then
      failures := failures || format('%s: %s', chore, sqlerrm);
    end;
  end loop;
  return jsonb_build_object('more', more, 'files', private.orphaned_objects(), 'failures', failures);
end $$;
grant execute on function public.maintain to service_role;
