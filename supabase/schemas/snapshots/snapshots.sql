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
create index snapshots_dataset_id_idx on private.snapshots (dataset_id);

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
create policy "A stream's readers see its snapshots, unless they are screens" on private.snapshots
for select to authenticated using (
  dataset_id in (select id from private.streams) and (select private.own_screen()) is null
);

alter table private.snapshot_parts enable row level security;
create policy "A snapshot's readers read its parts" on private.snapshot_parts
for select to authenticated using (snapshot_id in (select id from private.snapshots));

grant select on private.snapshots, private.snapshot_parts to authenticated;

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

grant execute on function private.snapshot_lag, public.read_snapshot, public.read_snapshot_part to authenticated;

-- Drops one that is of no more use. One that is unfinished or has a successor first gets five
-- minutes, for whoever is writing or reading it. It comes after the chores that lock a dataset, since
-- a change of columns takes the two locks in that order.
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
