-- A dataset may keep only its newest rows, or its last days. Rows go as ordinary changes.
create function public.set_retention(
  dataset uuid,
  keep_rows integer default null,
  keep_days integer default null,
  by_column text default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if keep_rows not between 1 and 2000000 or keep_days not between 1 and 36500 then
    perform private.refuse(422, 'A dataset keeps from 1 to 2,000,000 rows, or from 1 to 36,500 days.');
  end if;
  if by_column is not null and not private.is_dated_by(target.columns, by_column) then
    perform private.refuse(422, 'Days are counted by a stored date or date and time column.');
  end if;

  update private.datasets set
    keep_rows = set_retention.keep_rows, keep_days = set_retention.keep_days, keep_days_column = by_column
  where id = dataset;
  delete from private.expiry_passes where dataset_id = dataset;
  return private.answer(mutation, private.publish_dataset(dataset, '{}', mutation));
end $$;
grant execute on function public.set_retention to authenticated;

create function private.is_dated_by(columns jsonb, column_id text)
returns boolean language sql immutable set search_path = ''
return exists (
  select from private.column_list(columns)
  where id = column_id and type in ('date', 'datetime') and not is_computed
);

-- The oldest records that must go for `arriving` new ones to fit, up to a step's worth.
create function private.surplus_records(
  dataset private.datasets, arriving integer, spared bigint[] default '{}'
) returns bigint[] language plpgsql stable set search_path = '' as $$
declare
  surplus integer := dataset.row_count + arriving - dataset.keep_rows;
begin
  if surplus is null or surplus <= 0 then
    return '{}';
  end if;
  return array(
    select record_id from private.records_in(dataset.id, dataset.generation)
    where record_id not in (select unnest(spared))
    order by record_id
    limit least(surplus, greatest(arriving, 10000))
  );
end $$;

-- Unlike a write, this does not count as data arriving, so a dead feed still looks dead.
create function private.drop_records(dataset private.datasets, ids bigint[])
returns void language plpgsql set search_path = '' as $$
begin
  if ids <> '{}' then
    perform private.publish_dataset(dataset.id, private.write_records(dataset, '[]', ids, by_hand => false));
  end if;
end $$;

-- Feeds keep within the limit as they write; this catches up after imports, edits and a new limit.
create function private.apply_row_limits() returns boolean language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
  surplus bigint[];
begin
  select * into dataset from private.datasets where row_count > keep_rows
  order by random() limit 1 for no key update skip locked;
  surplus := private.surplus_records(dataset, 0);
  perform private.drop_records(dataset, surplus);
  return surplus <> '{}';
end $$;

-- No index knows a record's age, so each dataset is walked a stretch at a time.
create table private.expiry_passes (
  dataset_id uuid primary key references private.datasets on delete cascade,
  walked_to bigint not null,
  due_at timestamptz not null
);
alter table private.expiry_passes enable row level security;

create function private.expire_records() returns boolean language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
  zone text;
  oldest_kept timestamptz;
  cutoff text;
  expired bigint[];
  last_id bigint;
  is_through boolean;
begin
  select * into dataset from private.datasets
  where keep_days is not null
    -- With its column gone nothing says how old a row is, so nothing is removed.
    and (keep_days_column is null or private.is_dated_by(columns, keep_days_column))
    and not exists (select from private.expiry_passes where dataset_id = id and due_at > now())
  order by random() limit 1 for no key update skip locked;
  if not found then
    return false;
  end if;

  -- Cells sort as text. A day is kept until it has wholly passed out in the workspace's zone.
  select case when type = 'date' then time_zone else 'UTC' end into zone
  from private.workspaces
  left join private.column_list(dataset.columns) as dated on dated.id = dataset.keep_days_column
  where workspaces.id = dataset.workspace_id;
  oldest_kept := now() - make_interval(days => dataset.keep_days);
  cutoff := to_char(oldest_kept at time zone zone, 'YYYY-MM-DD"T"HH24:MI:SS');

  -- A short stretch ends the pass. A busy feed would never leave it an empty one.
  select max(record_id), count(*) < 10000, array_agg(record_id) filter (where case
    when dataset.keep_days_column is null then written_at < oldest_kept
    else dated < left(cutoff, length(dated)) collate "C"
  end)
  into last_id, is_through, expired
  from (
    select record_id, written_at, cells_json::jsonb ->> dataset.keep_days_column as dated
    from private.records_in(dataset.id, dataset.generation)
    where record_id > coalesce((select walked_to from private.expiry_passes where dataset_id = dataset.id), 0)
    order by record_id limit 10000
  ) as stretch;
  perform private.drop_records(dataset, expired);

  insert into private.expiry_passes values (
    dataset.id,
    case when is_through then 0 else last_id end,
    case when is_through then now() + interval '1 hour' else now() end
  )
  on conflict (dataset_id) do update set walked_to = excluded.walked_to, due_at = excluded.due_at;
  return true;
end $$;
