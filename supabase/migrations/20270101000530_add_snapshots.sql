-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- When a runner last set about a dataset's snapshot. It rests for a minute after that, and twice as
-- long after each try that came to nothing, since the dataset may be more than a runner can hold.
create unlogged table private.snapshot_turns (
  dataset_id uuid primary key references private.datasets on delete cascade,
  -- Of the runner that is at it.
  lease_id uuid,
  failures integer not null,
  began_at timestamptz not null
);

alter table private.snapshot_turns enable row level security;

-- A large dataset's rows as compressed columns, from which a reader starts and then catches up. The
-- runner makes them and can make them again, so they are not logged. See docs/development/snapshots.md.
create unlogged table private.snapshots (
  id uuid primary key,
  dataset_id uuid not null references private.datasets on delete cascade,
  epoch uuid not null,
  seq bigint not null,
  -- The stream's running total at `seq`.
  bytes_logged bigint not null,
  -- See private.stored_types.
  column_types jsonb not null,
  row_count integer not null,
  -- Null until the last has been written.
  part_count integer,
  written_at timestamptz not null default now()
);

create unlogged table private.snapshot_parts (
  snapshot_id uuid references private.snapshots on delete cascade,
  number integer,
  base64 text not null,
  primary key (snapshot_id, number)
);

-- They are compressed already.
alter table private.snapshot_parts alter base64 set storage external;

-- A screen is kept from rows that were deleted before its grant, and a snapshot may hold some.
alter table private.snapshots enable row level security;

alter table private.snapshot_parts enable row level security;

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
    private.prune_snapshots,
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

-- What catching up from a snapshot costs, where 1 is about as much as reading the rows. It is
-- infinite if the log cannot lead from the snapshot to the present.
create function private.snapshot_lag(snapshot private.snapshots)
returns float8 language sql stable set search_path = '' as $$
  select case
    when snapshot.epoch = private.epoch()
      and (seq = snapshot.seq or exists (select from private.changes where stream_id = id and seq = snapshot.seq + 1))
      and not exists (select from private.changes where stream_id = id and seq > snapshot.seq and change ? 'reload')
    then (bytes_logged - snapshot.bytes_logged) / (40.0 * greatest(snapshot.row_count, 1))::float8
    else 'infinity'
  end
  from private.streams where id = snapshot.dataset_id;
$$;

-- One dataset at a time for each workspace. It stays listed while it is worked on, which keeps the
-- lease. Smaller datasets load about as fast without.
create function private.snapshot_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select distinct on (datasets.workspace_id) datasets.workspace_id, jsonb_build_array(datasets.id)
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
  order by datasets.workspace_id, leases.id is null, began_at nulls first, updated_at desc
$$;

-- What there is to do, by workspace. Each kind of job is a key of `work`.
create or replace function private.pending_work() returns table (workspace_id uuid, work jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_object_agg(kind, jobs)
  from (
    select workspace_id, 'audiences' as kind, jobs from private.audience_jobs()
    union all select workspace_id, 'alerts', jobs from private.alert_jobs()
    union all select workspace_id, 'messages', jobs from private.message_jobs()
    union all select workspace_id, 'pulls', jobs from private.pull_jobs()
    union all select workspace_id, 'previews', jobs from private.preview_jobs()
    union all select workspace_id, 'recordings', jobs from private.recording_jobs()
    union all select workspace_id, 'digests', jobs from private.digest_jobs()
    union all select workspace_id, 'snapshots', jobs from private.snapshot_jobs()
  ) as by_kind
  group by workspace_id
$$;

-- Whether to go ahead. A runner that asks again under one lease has failed, and must rest.
create function public.begin_snapshot(lease uuid, dataset uuid)
returns boolean language plpgsql security definer set search_path = '' as $$
begin
  perform private.hold_lease(lease), private.require_leased(lease, dataset);
  update private.snapshot_turns set lease_id = null where dataset_id = dataset and lease_id = lease;
  if found or not exists (select from private.snapshot_jobs() where jobs ? dataset::text) then
    return false;
  end if;
  insert into private.snapshot_turns as turn (dataset_id, lease_id, failures, began_at)
  values (dataset, lease, 1, now())
  on conflict (dataset_id) do update set lease_id = lease, failures = turn.failures + 1, began_at = now();
  return true;
end $$;

-- `stamp` is {id, epoch, seq, column_types, row_count}. The rows may hold changes from after `seq`,
-- but lack none from before. Parts come in order, and each is safe to repeat.
create function public.write_snapshot_part(
  lease uuid, dataset uuid, stamp jsonb, part integer, base64 text, is_last boolean
) returns void language plpgsql security definer set search_path = '' as $$
declare
  snapshot private.snapshots := jsonb_populate_record(null::private.snapshots, stamp);
  present_types jsonb;
begin
  perform private.hold_lease(lease), private.require_leased(lease, dataset);
  -- With the lock, a column that is being deleted is either gone by now or takes this part with it.
  present_types := private.stored_types((private.lock_dataset(dataset)).columns);

  insert into private.snapshots (id, dataset_id, epoch, seq, bytes_logged, column_types, row_count)
  select
    snapshot.id, dataset, snapshot.epoch, snapshot.seq,
    coalesce((
      select bytes_logged from private.changes where stream_id = dataset and seq >= snapshot.seq order by seq limit 1
    ), bytes_logged),
    snapshot.column_types, snapshot.row_count
  from private.streams where id = dataset
  on conflict (id) do update set written_at = now() where snapshots.dataset_id = dataset
  returning * into snapshot;
  if not found or not present_types @> snapshot.column_types or private.snapshot_lag(snapshot) = 'infinity'
    or part > (select count(*) from private.snapshot_parts where snapshot_id = snapshot.id)
  then
    perform private.refuse(409, 'The dataset has moved on since this snapshot was taken.');
  end if;

  insert into private.snapshot_parts (snapshot_id, number, base64) values (snapshot.id, part, base64)
  on conflict do nothing;
  if is_last then
    update private.snapshots set part_count = part + 1 where id = snapshot.id;
    update private.snapshot_turns set lease_id = null, failures = 0 where dataset_id = dataset;
  end if;
end $$;

create function public.read_leased_snapshot(lease uuid, dataset uuid)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, dataset);
  return public.read_snapshot(dataset);
end $$;

create function public.read_leased_snapshot_part(lease uuid, dataset uuid, snapshot uuid, part integer)
returns text language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, dataset);
  return public.read_snapshot_part(dataset, snapshot, part);
end $$;

create index snapshots_dataset_id_idx on private.snapshots (dataset_id);

create policy "A stream's readers see its snapshots, unless they are screens" on private.snapshots
for select to authenticated using (
  dataset_id in (select id from private.streams) and (select private.own_screen()) is null
);

create policy "A snapshot's readers read its parts" on private.snapshot_parts
for select to authenticated using (snapshot_id in (select id from private.snapshots));

-- {column id: type}, without the computed columns.
create function private.stored_types(columns jsonb) returns jsonb language sql immutable set search_path = ''
return (select coalesce(jsonb_object_agg(id, type), '{}') from private.column_list(columns) where not is_computed);

create function private.drop_snapshots_of_lost_columns()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  delete from private.snapshots where dataset_id = new.id and not private.stored_types(new.columns) @> column_types;
  return null;
end $$;

create trigger drop_snapshots_of_lost_columns after update of columns on private.datasets
for each row execute function private.drop_snapshots_of_lost_columns();

-- Answers {id, seq, rows, parts}, or null if the rows are better read with `read_records`.
create function public.read_snapshot(dataset uuid)
returns jsonb language plpgsql stable set search_path = '' as $$
begin
  perform private.readable_generation(dataset);
  return (
    select jsonb_build_object('id', id, 'seq', seq, 'rows', row_count, 'parts', part_count)
    from private.snapshots
    where dataset_id = dataset and part_count is not null and private.snapshot_lag(snapshots) <= 1
    order by seq desc limit 1
  );
end $$;

-- Parts are numbered from 0.
create function public.read_snapshot_part(dataset uuid, snapshot uuid, part integer)
returns text language plpgsql stable set search_path = '' as $$
declare
  content text;
begin
  perform private.readable_generation(dataset);
  select base64 into content
  from private.snapshot_parts join private.snapshots on id = snapshot_id
  where id = snapshot and dataset_id = dataset and number = part;
  if not found then
    perform private.refuse(409, 'This snapshot has been dropped. Read the records instead.');
  end if;
  return content;
end $$;

-- Drops one that is of no more use. One that is unfinished or has a successor first gets five
-- minutes, for whoever is writing or reading it.
create function private.prune_snapshots() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.snapshots where id = (
    select id from private.snapshots as snapshot
    where private.snapshot_lag(snapshot) = 'infinity'
      or part_count is null and written_at < now() - interval '5 minutes'
      or exists (
        select from private.snapshots
        where dataset_id = snapshot.dataset_id and seq > snapshot.seq
          and part_count is not null and written_at < now() - interval '5 minutes'
      )
    limit 1 for update skip locked
  );
  return found;
end $$;

grant execute on function private.snapshot_lag to authenticated;
grant execute on function public.begin_snapshot to service_role;
grant execute on function public.read_leased_snapshot to service_role;
grant execute on function public.read_leased_snapshot_part to service_role;
grant execute on function public.read_snapshot to authenticated;
grant execute on function public.read_snapshot_part to authenticated;
grant execute on function public.write_snapshot_part to service_role;
grant select on private.snapshot_parts to authenticated;
grant select on private.snapshots to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
