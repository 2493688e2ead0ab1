-- A dataset may keep only its newest rows, or its last days. A row's age is by a column if one is
-- named, and otherwise by when it was last written. Rows go as ordinary changes.

create function private.is_dated_by(columns jsonb, column_id text)
returns boolean language sql immutable set search_path = ''
return exists (
  select from private.column_list(columns)
  where id = column_id and type in ('date', 'datetime') and not is_computed
);

-- With its column gone nothing says how old a row is, so nothing is removed.
create function private.knows_ages(dataset private.datasets)
returns boolean language sql immutable set search_path = '' as $$
  select dataset.keep_days_column is null or private.is_dated_by(dataset.columns, dataset.keep_days_column);
$$;

create function private.with_retention(
  dataset private.datasets, keep_rows integer, keep_days integer, by_column text
) returns private.datasets language plpgsql stable set search_path = '' as $$
begin
  dataset.keep_rows := keep_rows;
  dataset.keep_days := keep_days;
  dataset.keep_days_column := by_column;
  if keep_rows not between 1 and 2000000 or keep_days not between 1 and 36500 then
    perform private.refuse(422, 'A dataset keeps from 1 to 2,000,000 rows, or from 1 to 36,500 days.');
  end if;
  if not private.knows_ages(dataset) then
    perform private.refuse(422, 'The age of a row is counted by a stored date or date and time column.');
  end if;
  return dataset;
end $$;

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
  target := private.with_retention(target, keep_rows, keep_days, by_column);
  update private.datasets set
    keep_rows = target.keep_rows, keep_days = target.keep_days, keep_days_column = by_column,
    is_ranked = target.keep_rows is null
  where id = dataset
  returning * into target;
  delete from private.expiry_passes where dataset_id = dataset;
  -- Most datasets are one stretch, and their feeds then keep to the limit from the next request.
  perform private.walk_for_retention(target);
  return private.answer(mutation, private.publish_dataset(dataset, '{}', mutation));
end $$;

-- How many records a limit of days would remove from the stretch that follows `after`:
-- {expired, next}. `next` is null after the last stretch.
create function public.preview_retention(
  dataset uuid, keep_days integer, by_column text default null, after bigint default 0
) returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  target private.datasets := private.with_retention(private.edit_dataset(dataset), null, keep_days, by_column);
  up_to bigint := private.stretch_end(dataset, array[target.generation], after);
begin
  return jsonb_build_object(
    'expired', cardinality(private.expired_records(target, after, coalesce(up_to, target.last_record_id))),
    'next', up_to
  );
end $$;

grant execute on function public.set_retention, public.preview_retention to authenticated;

-- A row that is sent again as it was has been written too, and so is not among the oldest.
create function private.renew_records(dataset private.datasets, ids bigint[])
returns void language plpgsql set search_path = '' as $$
begin
  if coalesce(dataset.keep_rows, dataset.keep_days) is not null and dataset.keep_days_column is null then
    update private.record_versions set written_at = clock_timestamp() where ctid = any (array(
      select address from private.versions_of(dataset.id, ids)
      where private.lives_in(dataset.generation, born, died)
    ));
  end if;
end $$;

-- Unlike a write, this does not count as data arriving, so a dead feed still looks dead.
create function private.drop_records(dataset private.datasets, ids bigint[])
returns void language plpgsql set search_path = '' as $$
begin
  if ids <> '{}' then
    perform private.publish_dataset(dataset.id, private.write_records(dataset, '[]', ids, by_hand => false));
  end if;
end $$;

-- The limit of rows

-- What `records_by_age` orders a version by, before the time of writing. Null keeps it out of that
-- index, which a dataset with no limit of rows therefore does not pay for.
create function private.date_of(dataset private.datasets, cells_json text, written_at timestamptz)
returns text language sql stable as $$
  select case
    when dataset.keep_rows is null then null
    when dataset.keep_days_column is null then ''
    else coalesce(
      cells_json::jsonb ->> dataset.keep_days_column,
      to_char(written_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS')
    )
  end;
$$;

-- Whether `records_by_age` holds exactly the present records, in their order.
create function private.can_trim(dataset private.datasets)
returns boolean language sql immutable set search_path = '' as $$
  select dataset.keep_rows is not null and dataset.is_ranked and dataset.import_id is null
    and private.knows_ages(dataset);
$$;

-- The oldest records beyond the limit, up to the weight of `room`.
create function private.surplus_records(dataset private.datasets, room integer)
returns bigint[] language plpgsql stable set search_path = '' set enable_sort = off as $$
begin
  return (
    select coalesce((array_agg(record_id))[:private.step_length(array_agg(weight), room)], '{}')
    from (
      select record_id, private.weight_of(cells_json) from private.record_versions
      where dataset_id = dataset.id and dated is not null and died is null
      order by dated, written_at, record_id
      limit least(greatest(dataset.row_count - dataset.keep_rows, 0), room / private.weight_of(''))
    ) as oldest (record_id, weight)
  );
end $$;

-- Writes a feed's rows, of which `matched` name records, and removes the oldest in the same change.
-- Those may be among the rows just written, which then never show.
create function private.write_within_limit(dataset private.datasets, rows jsonb, matched bigint[], writer text)
returns jsonb language plpgsql set search_path = '' as $$
declare
  can_trim boolean := private.can_trim(dataset);
  change jsonb;
  surplus bigint[];
begin
  perform private.renew_records(dataset, matched);
  -- The most rows that any dataset holds is checked once the oldest have gone.
  dataset.row_count := case when can_trim then 0 else dataset.row_count end;
  change := private.write_records(dataset, rows, '{}', by_hand => false, writer => writer);
  if not can_trim then
    return change;
  end if;

  dataset := private.lock_dataset(dataset.id);
  surplus := private.surplus_records(
    dataset, private.step_weight() + pg_column_size(rows) + jsonb_array_length(rows) * private.weight_of('')
  );
  if surplus = '{}' then
    return change;
  end if;
  perform private.write_records(dataset, '[]', surplus, by_hand => false);
  return change || jsonb_build_object(
    'put', array(
      select row from jsonb_array_elements(change -> 'put') as row where (row ->> 0)::bigint <> all (surplus)
    ),
    'added', array(
      select id from jsonb_array_elements(change -> 'added') as id where id::bigint <> all (surplus)
    ),
    'remove', array(select unnest(surplus) except select jsonb_array_elements(change -> 'added')::bigint)
  );
end $$;

-- Feeds keep within the limit as they write; this catches up after imports, edits and a new limit.
create function private.apply_row_limits() returns boolean language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
  surplus bigint[];
begin
  select * into dataset from private.datasets where row_count > keep_rows and private.can_trim(datasets)
  order by random() limit 1 for no key update skip locked;
  if not found then
    return false;
  end if;
  surplus := private.surplus_records(dataset, private.step_weight());
  perform private.drop_records(dataset, surplus);
  return surplus <> '{}';
end $$;

-- The limit of days

-- A day is kept until it has wholly passed out in the workspace's zone.
create function private.expired_records(dataset private.datasets, after bigint, up_to bigint)
returns bigint[] language plpgsql stable set search_path = '' as $$
declare
  oldest_kept timestamptz := now() - make_interval(days => dataset.keep_days);
  cutoff text;
begin
  -- Cells sort as text.
  select case type
    when 'date' then to_char(oldest_kept at time zone time_zone, 'YYYY-MM-DD')
    else to_char(oldest_kept at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS')
  end into cutoff
  from private.workspaces, private.column_list(dataset.columns) as dating
  where workspaces.id = dataset.workspace_id and dating.id = dataset.keep_days_column;

  return array(
    select record_id from private.records_in(dataset.id, dataset.generation)
    where record_id > after and record_id <= up_to and oldest_kept is not null and case
      when cutoff is null then written_at < oldest_kept
      else cells_json::jsonb ->> dataset.keep_days_column < cutoff collate "C"
    end
  );
end $$;

-- A dataset is walked a stretch at a time: after a change of retention, and hourly while it has a
-- limit of days.
create table private.expiry_passes (
  dataset_id uuid primary key references private.datasets on delete cascade,
  walked_to bigint not null,
  due_at timestamptz not null
);
alter table private.expiry_passes enable row level security;

-- Removes the next stretch's expired records, and gives the others their private.date_of.
create function private.walk_for_retention(dataset private.datasets)
returns void language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  after bigint := coalesce((select walked_to from private.expiry_passes where dataset_id = dataset.id), 0);
  -- A running import's versions must be ranked too.
  stretch_end bigint := private.stretch_end(dataset.id, array[dataset.generation, dataset.generation + 1], after);
  up_to bigint := coalesce(stretch_end, dataset.last_record_id);
begin
  perform private.drop_records(dataset, private.expired_records(dataset, after, up_to));
  if not dataset.is_ranked then
    update private.record_versions set dated = private.date_of(dataset, cells_json, written_at)
    where dataset_id = dataset.id and record_id > after and record_id <= up_to
      and coalesce(died > dataset.generation, true)
      and dated is distinct from private.date_of(dataset, cells_json, written_at);
    update private.datasets set is_ranked = true where id = dataset.id and stretch_end is null;
  end if;

  -- A short stretch ends the pass. A busy feed would never leave it an empty one.
  insert into private.expiry_passes (dataset_id, walked_to, due_at) values (
    dataset.id, coalesce(stretch_end, 0), case when stretch_end is null then now() + interval '1 hour' else now() end
  )
  on conflict (dataset_id) do update set walked_to = excluded.walked_to, due_at = excluded.due_at;
end $$;

create function private.expire_records() returns boolean language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
begin
  select * into dataset from private.datasets
  where (keep_days is not null or not is_ranked) and private.knows_ages(datasets)
    and not exists (select from private.expiry_passes where dataset_id = id and due_at > now())
  order by random() limit 1 for no key update skip locked;
  if not found then
    return false;
  end if;
  perform private.walk_for_retention(dataset);
  return true;
end $$;
