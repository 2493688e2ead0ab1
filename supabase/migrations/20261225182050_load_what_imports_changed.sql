-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function public.read_records;

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- Loading a large dataset takes many requests, and on a slow line imports commit meanwhile. A hold
-- keeps what a reader at `seq` needs in order to finish: the changes after it, and the generation
-- that the next large import replaced. Each such import leaves one, and slow readers renew theirs.
create table private.holds (
  stream_id uuid references private.streams on delete cascade,
  seq bigint,
  ends_at timestamptz not null default now() + interval '90 seconds',
  primary key (stream_id, seq)
);

alter table private.holds enable row level security;

create function private.readable_generation(dataset uuid)
returns integer language plpgsql stable set search_path = '' as $$
declare
  present integer := (select generation from private.datasets where id = dataset);
begin
  if present is null then
    perform private.refuse(404, 'This dataset was deleted, or you have no access to it.');
  end if;
  return present;
end $$;

-- About 4 MB of records after a given id: {"next": id, "rows": [[id, cells], …]}. `next` is null on
-- the last page. It comes first, so that a client can ask for more before it has parsed the rows.
--   - `since` is the reader's place in the stream. The records then stay as they were before the
--     first large import after it; see private.holds.
--   - `spans` are the only ids wanted, as [[first, last], …] in rising order.
create function public.read_records(
  dataset uuid, after bigint default 0, since bigint default null, spans jsonb default null
) returns json language plpgsql stable set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  present integer := private.readable_generation(dataset);
  wanted integer := coalesce(private.held_generation(dataset, since), present);
  parts text[] := '{}';
  part text;
  bytes integer := 0;
  -- Starts small and grows towards what still fits, so that wide rows cannot overshoot by much.
  part_size integer := 16;
begin
  while after is not null and bytes < 3600000 loop
    select '[' || string_agg(record_id::text || ',' || cells_json, '],[') || ']', max(record_id)
    into part, after
    from (
      select record_id, cells_json
      from jsonb_array_elements(coalesce(spans, '[[1, 9e18]]')) as span
      cross join lateral (
        select record_id, cells_json from private.records_in(dataset, wanted)
        where record_id between greatest(after + 1, (span -> 0)::bigint) and (span -> 1)::bigint
        order by record_id limit part_size
      ) as spanned
      where (span -> 1)::bigint > after
      limit part_size
    ) as page;
    parts := parts || part;
    bytes := bytes + octet_length(part);
    part_size := least(part_size * 8, 8192, 1 + part_size::bigint * (4000000 - bytes) / octet_length(part));
  end loop;
  return format('{"next": %s, "rows": [%s]}', coalesce(after::text, 'null'), array_to_string(parts, ','));
end $$;

create or replace function private.prune_generations() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.record_versions where ctid = any (array(
    select expired.ctid
    from private.datasets
    cross join lateral (
      select ctid from private.record_versions
      where dataset_id = datasets.id
        and died <= least(generation - private.generations_kept(), private.oldest_held_generation(datasets.id))
      limit 20000
    ) as expired
    limit 20000
  ));
  return found;
end $$;

-- The ids that an import has written or removed, as [[first, last], …]. What it added is one span,
-- so only the older records need listing. Null if they are too many for one statement.
create function private.import_spans(import private.imports, settled bigint[])
returns jsonb language plpgsql set search_path = '' as $$
declare
  last_id bigint := (select last_record_id from private.datasets where id = import.dataset_id);
  older_count integer :=
    import.changed + import.removed + case when import.mode = 'restore' then import.added else 0 end;
begin
  if older_count + cardinality(settled) > 200000 then
    return null;
  end if;
  return (
    select coalesce(jsonb_agg(jsonb_build_array(lower(span), upper(span) - 1)), '[]')
    from unnest((
      select range_agg(span) from (
        select int8range(id, id + 1)
        from (
          select unnest(record_ids) from private.import_steps where import_id = import.id and older_count > 0
          union all select unnest(settled)
        ) as touched (id)
        where id <= import.last_record_id_before
        union all select int8range(import.last_record_id_before + 1, last_id + 1)
      ) as spans (span)
    )) as span
  );
end $$;

-- The rows that an import has written or removed; null if they are too many for one change.
create function private.import_rows(import private.imports, settled bigint[])
returns jsonb language plpgsql set search_path = '' as $$
declare
  touched bigint[];
begin
  if import.added + import.changed + import.removed + cardinality(settled) > 5000 then
    return null;
  end if;

  touched := array(
    select unnest(record_ids) from private.import_steps where import_id = import.id
    union select unnest(settled)
  );
  if (
    select sum(octet_length(cells_json))
    from unnest(touched) as id cross join private.record_with_id(import.dataset_id, import.generation, id)
  ) > 2000000 then
    return null;
  end if;

  return (
    select jsonb_build_object(
      'put', coalesce(
        jsonb_agg(jsonb_build_array(id, cells_json::jsonb) order by id)
          filter (where cells_json is not null),
        '[]'
      ),
      'remove', coalesce(jsonb_agg(id) filter (where cells_json is null), '[]')
    )
    from unnest(touched) as id
    left join private.record_with_id(import.dataset_id, import.generation, id) on true
  );
end $$;

-- What clients need to follow an import: the rows themselves if they are few, or else word to load
-- them, which is all of the dataset unless `spans` says which.
create or replace function private.import_change(import private.imports, settled bigint[])
returns jsonb language plpgsql set search_path = '' as $$
declare
  keeps_types boolean := private.retyped_columns(import.columns_before, import.columns) = '{}'
    and (import.mode <> 'restore' or import.columns = import.columns_before);
  change jsonb := case when keeps_types then private.import_rows(import, settled) end;
begin
  if change is not null then
    return change;
  end if;
  perform private.hold(id, seq) from private.streams where id = import.dataset_id;
  return jsonb_strip_nulls(jsonb_build_object('reload', true, 'spans', (
    select private.import_spans(import, settled) from private.datasets
    where id = import.dataset_id and keeps_types and import.added + import.changed < row_count
  )));
end $$;

-- A client that has missed more than a week, 10,000 changes or 32 MB loads afresh instead. One that
-- is loading holds on to what it misses meanwhile.
create or replace function private.is_outdated(change private.changes, stream private.streams)
returns boolean language sql stable as $$
  select (
    change.logged_at < now() - interval '7 days'
    or change.seq <= stream.seq - 10000
    or change.bytes_logged < stream.bytes_logged - 32000000
  ) and not exists (select from private.holds where stream_id = stream.id and seq < change.seq);
$$;

-- A busy feed always leaves something to remove, so only a full step means more.
create or replace function private.prune_changes() returns boolean language plpgsql set search_path = '' as $$
declare
  pruned integer;
begin
  -- Not at once, since a request that found a hold in force may still be renewing it.
  delete from private.holds where ends_at < now() - interval '10 seconds';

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

create index changes_that_reload on private.changes (stream_id, seq) where change ? 'reload';

create function private.hold(stream uuid, at_seq bigint) returns void language sql set search_path = ''
begin atomic
  insert into private.holds (stream_id, seq) values (stream, at_seq)
  on conflict (stream_id, seq) do update set ends_at = excluded.ends_at;
end;

-- The generation that the first large import after a change replaced; null if there has been none.
create function private.generation_replaced_after(dataset uuid, since bigint)
returns integer language sql stable set search_path = ''
return (
  select (change #>> '{dataset,generation}')::integer - 1 from private.changes
  where stream_id = dataset and seq > since and change ? 'reload'
  order by seq limit 1
);

create function private.oldest_held_generation(dataset uuid)
returns integer language sql stable set search_path = ''
return private.generation_replaced_after(dataset, (select min(seq) from private.holds where stream_id = dataset));

-- The same for a reader, who is refused once it may be losing rows to the clean-up.
create function private.held_generation(dataset uuid, since bigint)
returns integer language plpgsql stable security definer set search_path = '' as $$
declare
  replaced integer := private.generation_replaced_after(dataset, since);
begin
  if replaced is not null and not exists (
    select from private.holds
    where stream_id = dataset and ends_at > now()
      and private.generation_replaced_after(dataset, seq) <= replaced
  ) then
    perform private.refuse(409, 'The dataset has moved on since this load began. Start again.');
  end if;
  return replaced;
end $$;

-- No reader keeps a change for more than an hour.
create function private.renew_hold(dataset uuid, since bigint)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.held_generation(dataset, since);
  perform private.hold(dataset, since) from private.streams
  where id = dataset and (seq = since or exists (
    select from private.changes
    where stream_id = dataset and seq = since + 1 and logged_at > now() - interval '1 hour'
  ));
end $$;

-- Call it every half minute while `read_records` is being paged through with this `since`.
create function public.hold_records(dataset uuid, since bigint)
returns void language plpgsql set search_path = '' as $$
begin
  perform private.readable_generation(dataset);
  perform private.renew_hold(dataset, since);
end $$;

grant execute on function private.held_generation to authenticated;
grant execute on function private.readable_generation to authenticated;
grant execute on function private.renew_hold to authenticated;
grant execute on function public.hold_records to authenticated;
grant execute on function public.read_records to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
