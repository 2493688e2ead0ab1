-- One row for each version of a record. A dataset moves to a new generation with each import, and
-- a version belongs to those from `born` up to, but not including, `died`. So:
--   - an import writes the next generation unseen, and commits by raising one number;
--   - an edit rewrites only the present generation, so a stream of them does not pile up;
--   - each past generation stays as it was when the next import replaced it, ready to restore.
create table private.record_versions (
  -- No foreign key: it would be checked for each imported row, and would make deleting a dataset
  -- one unbounded statement. See private.dropped_datasets.
  dataset_id uuid,
  record_id bigint,
  born integer,
  died integer,
  key text collate "C",
  -- Text rather than jsonb: rows are mostly written and read in bulk, and then pass through as is.
  cells_json text not null,
  -- What people typed, so that an import can warn before it overwrites that.
  hand_edits jsonb,
  -- By the clock, so that it can be compared with the dataset's `updated_at`.
  written_at timestamptz not null default clock_timestamp(),
  -- See private.date_of.
  dated text collate "C",
  -- See trails.sql.
  trail jsonb,
  primary key (dataset_id, record_id, born)
);
create unique index records_by_key on private.record_versions (uuid_send(dataset_id), key, born)
where key is not null;
create index record_versions_dataset_id_died_born_idx
on private.record_versions (dataset_id, died, born) where died is not null;
create index records_by_age on private.record_versions (dataset_id, dated, written_at, record_id)
where dated is not null and died is null;
create index record_versions_dataset_id_record_id_idx
on private.record_versions (dataset_id, record_id) where hand_edits is not null;

-- Coarse statistics are enough, and keep ANALYZE from holding up an import.
alter table private.record_versions
  alter dataset_id set statistics 10, alter record_id set statistics 10,
  alter born set statistics 10, alter died set statistics 10,
  alter key set statistics 10, alter cells_json set statistics 0,
  alter hand_edits set statistics 10, alter written_at set statistics 0,
  alter dated set statistics 10, alter trail set statistics 0;
alter index private.records_by_key alter 1 set statistics 10;

alter table private.record_versions enable row level security;
create policy "A stream's readers see its records" on private.record_versions
for select to authenticated using (dataset_id in (select id from private.streams));

-- A dataset can grow from nothing to a million rows between two ANALYZEs, and a plan made while it
-- was small would then read all of it for each row written. Every query on records has exactly one
-- index that suits it, so each function through which they are reached rules out the other ways
-- with `enable_seqscan` and `enable_bitmapscan`. That inflates a plan's cost, which would set off
-- the compiler, hence `jit`. `force_generic_plan` is for where PostgreSQL would otherwise plan
-- afresh for each call, which can take longer than the work.

-- Wrapped, because bare comparisons would tempt the planner with the wrong indexes.
create function private.lives_in(generation integer, born integer, died integer)
returns boolean language sql immutable
return coalesce(born <= generation and (died is null or generation < died), false);

-- This and the look-ups below have no settings, which would stop them being inlined.
create function private.records_in(dataset uuid, generation integer)
returns setof private.record_versions language sql stable as $$
  select * from private.record_versions
  where dataset_id = dataset and private.lives_in(records_in.generation, born, died);
$$;

-- The dataset is compared as bytes so that only the index of keys can serve. Given the choice, the
-- planner takes the primary key for a dataset that it believes small, and reads all of it each time.
create function private.record_with_key(dataset uuid, generation integer, wanted text)
returns setof private.record_versions language sql stable as $$
  select * from private.record_versions
  where uuid_send(dataset_id) = uuid_send(dataset) and key = wanted collate "C"
    and private.lives_in(record_with_key.generation, born, died)
  limit 1;
$$;

-- The limit keeps this a look-up for each id, rather than a join that reads the whole dataset.
create function private.record_with_id(dataset uuid, generation integer, wanted bigint)
returns setof private.record_versions language sql stable as $$
  select * from private.records_in(dataset, record_with_id.generation) where record_id = wanted limit 1;
$$;

-- Every version of some records, each with the `ctid` by which to change it under the dataset's
-- lock. Asked for `record_id = any (ids)`, PostgreSQL 15 reads all of a dataset that it believes
-- small; the offset keeps this a look-up for each id.
create function private.versions_of(dataset uuid, ids bigint[])
returns table (address tid, record_id bigint, born integer, died integer) language sql stable
begin atomic
  select version.ctid, version.record_id, version.born, version.died
  from unnest(ids) as wanted
  cross join lateral (
    select ctid, record_id, born, died from private.record_versions
    where dataset_id = dataset and record_id = wanted offset 0
  ) as version;
end;

-- The last id of the step's worth of records that follows `after`, or null if that is all the rest.
-- Only the versions in one or two `generations` are read, each at the cost of `extra` more bytes.
create function private.stretch_end(
  dataset uuid, generations integer[], after bigint, extra integer default 0
) returns bigint language sql stable set search_path = '' as $$
  select record_id from (
    select record_id, sum(case
      when private.lives_in(generations[1], born, died)
        or private.lives_in(coalesce(generations[2], -1), born, died)
      then private.weight_of(cells_json) + extra else 50
    end) over (order by record_id rows unbounded preceding)
    from private.record_versions where dataset_id = dataset and record_id > after
  ) as walked (record_id, weight)
  where weight >= private.step_weight() limit 1;
$$;

create view public.records with (security_invoker) as
select
  dataset_id,
  record_id as id,
  cells,
  (
    select jsonb_object_agg(name, cells -> id) from private.column_list(columns) where not is_computed
  ) as by_name,
  hand_edits
from private.record_versions
join private.datasets on datasets.id = dataset_id
-- The offset has a row parsed at most once, however often a query names its cells.
cross join lateral (select cells_json::jsonb offset 0) as parsed (cells)
where private.lives_in(generation, born, died);

grant select on private.record_versions, public.records to authenticated;
grant execute on function private.lives_in, private.records_in to authenticated;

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
grant execute on function private.readable_generation to authenticated;

-- About 4 MB of records after a given id: {"next": id, "rows": [[id, cells], …]}. `next` is null on
-- the last page. It comes first, so that a client can ask for more before it has parsed the rows.
--   - `since` is the reader's place in the stream. The records then stay as they were before the
--     first large import after it; see private.holds.
--   - `spans` are the only ids wanted, as [[first, last], …] in rising order.
--   - `staged` takes in what a first import has not yet committed; see public.read_first_import.
create function public.read_records(
  dataset uuid, after bigint default 0, since bigint default null, spans jsonb default null,
  staged boolean default false
) returns json language plpgsql stable set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  present integer := private.readable_generation(dataset);
  wanted integer := coalesce(private.held_generation(dataset, since), greatest(present, staged::integer));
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
      -- Under a policy, an index is given only plain comparisons. The offset keeps the casts apart.
      from (
        select greatest(after + 1, (pair -> 0)::bigint), (pair -> 1)::bigint
        from jsonb_array_elements(coalesce(spans, '[[1, 9e18]]')) as pair
        where (pair -> 1)::bigint > after offset 0
      ) as span (first, last)
      cross join lateral (
        select record_id, cells_json from private.records_in(dataset, wanted)
        where record_id between span.first and span.last
        order by record_id limit part_size
      ) as spanned
      limit part_size
    ) as page;
    parts := parts || part;
    bytes := bytes + octet_length(part);
    part_size := least(part_size * 8, 8192, 1 + part_size::bigint * (4000000 - bytes) / octet_length(part));
  end loop;
  return format('{"next": %s, "rows": [%s]}', coalesce(after::text, 'null'), array_to_string(parts, ','));
end $$;
grant execute on function public.read_records to authenticated;
