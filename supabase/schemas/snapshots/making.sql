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

-- Two datasets at a time, each of another workspace, so that an upgrade does not load them all at once.
-- One stays listed while it is worked on, which keeps the lease. Small ones load about as fast without.
create function private.snapshot_jobs() returns table (workspace_id uuid, jobs jsonb)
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

grant execute on function
  public.begin_snapshot, public.write_snapshot_part, public.read_leased_snapshot, public.read_leased_snapshot_part
to service_role;
