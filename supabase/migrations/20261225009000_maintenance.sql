-- Clean-up. Each chore does a bounded amount and returns whether it has more to do. One that takes a
-- dataset at a time picks at random, so that one which is slow or failing cannot starve the rest.
create function private.clear_stopped_imports() returns boolean language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
begin
  for dataset in
    select * from private.datasets where import_id is not null or is_draft
    order by random() for no key update skip locked
  loop
    if private.is_importing(dataset) then
      continue;
    elsif not dataset.is_draft then
      perform private.clear_stopped_import(dataset);
      return true;
    elsif dataset.import_id is not null or dataset.created_at < now() - interval '1 hour' then
      perform private.drop_dataset(dataset);
    end if;
  end loop;
  return false;
end $$;

create function private.clear_import_matches() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.import_matches where ctid = any (array(
    select ctid from private.import_matches
    where import_id not in (select id from private.imports where status = 'running')
    limit 50000
  ));
  return found;
end $$;

create function private.clear_dropped_datasets() returns boolean language plpgsql set search_path = '' as $$
declare
  dropped uuid := (select id from private.dropped_datasets limit 1);
begin
  delete from private.record_versions
  where ctid = any (array(select ctid from private.record_versions where dataset_id = dropped limit 20000));
  if not found then
    delete from private.dropped_datasets where id = dropped;
  end if;
  return dropped is not null;
end $$;

create function private.prune_generations() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.record_versions where ctid = any (array(
    select expired.ctid
    from private.datasets
    cross join lateral (
      select ctid from private.record_versions
      where dataset_id = datasets.id and died <= generation - private.generations_kept()
      limit 20000
    ) as expired
    limit 20000
  ));
  return found;
end $$;

-- A dataset's history lists its last 30 imports, and keeps failed ones for a day.
create function private.prune_import_history() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.imports where id in (
    select imports.id
    from private.imports
    join private.datasets on datasets.id = dataset_id
    where imports.id is distinct from datasets.import_id and case
      when status = 'committed' then imports.generation <= datasets.generation - 30
      else ended_at < now() - interval '1 day'
    end
    limit 100
  );
  return found;
end $$;

-- A client that has missed more than a week, 10,000 changes or 32 MB loads afresh instead.
create function private.is_outdated(change private.changes, stream private.streams)
returns boolean language sql stable
return change.logged_at < now() - interval '7 days'
  or change.seq <= stream.seq - 10000
  or change.bytes_logged < stream.bytes_logged - 32000000;

-- A busy feed always leaves this and the next something to remove, so only a full step means more.
create function private.prune_changes() returns boolean language plpgsql set search_path = '' as $$
declare
  pruned integer;
begin
  delete from private.changes where ctid = any (array(
    select oldest.ctid
    from private.streams
    cross join lateral (
      select ctid, private.is_outdated(changes, streams) from private.changes
      where stream_id = streams.id order by seq limit 5000
    ) as oldest
    where oldest.is_outdated and (
      -- Most streams have nothing to prune, which their first change shows.
      select private.is_outdated(changes, streams) from private.changes
      where stream_id = streams.id order by seq limit 1
    )
    limit 5000
  ));
  get diagnostics pruned = row_count;
  return pruned = 5000;
end $$;

create function private.prune_mutations() returns boolean language plpgsql set search_path = '' as $$
declare
  pruned integer;
begin
  delete from private.mutations
  where id = any (array(select id from private.mutations where expires_at < now() limit 20000));
  get diagnostics pruned = row_count;
  return pruned = 20000;
end $$;

create function private.prune_invitations() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.invitations where expires_at < now() - interval '90 days';
  return false;
end $$;

create function private.list_updated_datasets() returns boolean language plpgsql set search_path = '' as $$
begin
  perform private.list_dataset(id)
  from (
    select id from private.datasets where updated_at > listed_at limit 100 for no key update skip locked
  ) as updated;
  return false;
end $$;

-- Storage forgets a resumable upload after a day.
create function private.clear_abandoned_uploads() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.files where id in (
    select id from private.files where not is_stored and created_at < now() - interval '1 day' limit 1000
  );
  return found;
end $$;

-- The objects that no file names any more: it was deleted or abandoned, or its workspace is gone.
create function private.orphaned_objects() returns jsonb language plpgsql set search_path = '' as $$
begin
  return to_jsonb(array(
    select jsonb_build_object('bucket', bucket_id, 'name', name)
    from storage.objects
    where bucket_id = 'files' and not exists (select from private.files where storage_key = objects.name)
    limit 500
  ));
end $$;

-- Deleted boards and widgets can be restored for 30 days.
create function private.purge_deleted_boards() returns boolean language plpgsql set search_path = '' as $$
declare
  board private.boards;
begin
  select * into board from private.boards
  where deleted_at < now() - interval '30 days' limit 1 for update skip locked;
  if found then
    delete from private.boards where id = board.id;
    delete from private.streams where id = board.id;
    perform private.announce(board.workspace_id, private.entities('deleted_boards', board.id));
    return true;
  end if;
  delete from private.widgets where id in (
    select id from private.widgets where deleted_at < now() - interval '30 days'
    limit 1000 for update skip locked
  );
  return found;
end $$;

create function private.list_edited_boards() returns boolean language plpgsql set search_path = '' as $$
begin
  perform private.list_board(id)
  from (
    select id from private.boards where edited_at > listed_at limit 100 for no key update skip locked
  ) as edited;
  return false;
end $$;

-- A screen goes back to its playlist by itself; this takes away its access to the board.
create function private.end_featured_boards() returns boolean language plpgsql set search_path = '' as $$
begin
  perform private.set_featured(id, null, null)
  from (
    select id from private.screens where featured_until < now() limit 100 for no key update skip locked
  ) as ended;
  return false;
end $$;

-- Each browser that opens /wall leaves a login behind, whether or not it is ever paired.
create function private.clear_unpaired_screens() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.pairing_codes where expires_at < now();
  delete from auth.users where id in (
    select id from auth.users
    where is_anonymous and created_at < now() - interval '1 day'
      and not exists (select from private.screens where user_id = users.id)
      and not exists (select from private.pairing_codes where user_id = users.id)
    limit 1000
  );
  return found;
end $$;

-- Run it every minute, and again at once while it answers {"more": true}. The caller removes
-- "files" through the Storage API, which is the only way that Supabase allows. A chore that fails is
-- undone and named in "failures", and the others carry on.
create function public.maintain()
returns jsonb language plpgsql security definer set search_path = '' as $$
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
