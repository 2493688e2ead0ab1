-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- Run it every minute, and again at once while it answers {"more": true}. The caller removes
-- "files" through the Storage API, which is the only way that Supabase allows. A chore that fails or
-- runs out of time is undone and named in "failures", and the others' work stands.
create or replace function public.maintain()
returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  chores constant regproc[] := '{
    private.clear_stopped_imports,
    private.clear_import_notes,
    private.clear_dropped_datasets,
    private.prune_generations,
    private.prune_import_history,
    private.prune_changes,
    private.prune_mutations,
    private.prune_invitations,
    private.prune_shares,
    private.prune_messages,
    private.prune_source_previews,
    private.forget_runners,
    private.clear_abandoned_uploads,
    private.purge_deleted_boards,
    private.apply_row_limits,
    private.expire_records,
    private.end_featured_boards,
    private.end_presentations,
    private.mail_unread_mentions,
    private.clear_unpaired_screens,
    private.list_updated_datasets,
    private.list_edited_boards,
    private.prune_snapshots,
    private.orphaned_objects
  }';
  chore regproc;
  has_more boolean;
  more boolean := false;
  files jsonb := '[]';
  failures text[] := '{}';
begin
  delete from private.slow_chores where rests_until < now();
  foreach chore in array chores loop
    continue when exists (select from private.slow_chores where name = chore::text);
    begin
      if chore = 'private.orphaned_objects'::regproc then
        files := private.orphaned_objects();
      else
        execute format('select %s()', chore) into has_more;
        more := more or has_more;
      end if;
    exception
      -- The timeout strikes only once, so the chores that are left wait for a call with a new one.
      when query_canceled then
        failures := failures || format('%s: %s', chore, sqlerrm);
        insert into private.slow_chores (name, rests_until)
        values (chore::text, clock_timestamp() + interval '45 seconds') on conflict do nothing;
        more := true;
        exit;
      when others then
        failures := failures || format('%s: %s', chore, sqlerrm);
    end;
  end loop;
  return jsonb_build_object('more', more, 'files', files, 'failures', failures);
end $$;

-- Two datasets at a time, each of another workspace, so that an upgrade does not load them all at once.
-- One stays listed while it is worked on, which keeps the lease. Small ones load about as fast without.
create or replace function private.snapshot_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_build_array(id)
  from (
    select distinct on (datasets.workspace_id)
      datasets.workspace_id, datasets.id, leases.id is null as is_waiting, began_at, updated_at
    from private.datasets
    left join private.snapshot_turns as turn on turn.dataset_id = datasets.id
    left join private.leases on leases.id = turn.lease_id and ends_at > now()
    where row_count >= 10000
      and (
        turn.dataset_id is null or leases.id is not null
        or began_at < now() - interval '1 minute' * 2 ^ least(failures, 8)
      )
      and not exists (
        select from private.snapshots
        where dataset_id = datasets.id and part_count is not null and private.snapshot_lag(snapshots) <= 0.05
      )
    order by datasets.workspace_id, is_waiting, began_at nulls first, updated_at desc
  ) as due
  order by is_waiting, began_at nulls first, updated_at desc limit 2
$$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
