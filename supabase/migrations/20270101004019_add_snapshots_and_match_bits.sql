-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.changed_cells;

-- By hand: changes to existing tables and enums.
-- An import may be running.
create temporary table matched_words as
select import_id, record_id >> 6 as word, bit_or(1::bigint << (record_id & 63)::integer) as bits
from private.import_matches where import_id in (select private.running_imports()) group by 1, 2;
truncate private.import_matches;
alter table private.import_matches rename record_id to word;
alter table private.import_matches add bits bigint not null;
insert into private.import_matches (import_id, word, bits) select import_id, word, bits from matched_words;
drop table matched_words;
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

-- What a sender must know to read its data.
create or replace function private.feed_target(dataset private.datasets, part text)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_build_object(
    'name', dataset.name,
    'columns', jsonb_path_query_array(dataset.columns, '$[*] ? (!exists(@.formula) && !exists(@.lookup))'),
    'former_names', dataset.former_names,
    'key_columns', dataset.key_columns,
    'part_column', dataset.part_column,
    'part', part,
    'is_empty', dataset.row_count = 0,
    'has_row_limit', dataset.keep_rows is not null,
    'time_zone', time_zone
  )
  from private.workspaces where id = dataset.workspace_id
$$;

-- For each line, the record that it repeats to the letter, or 0. A file that is sent again mostly has
-- the same rows in the same order, and reading those between its first and last costs a fraction of
-- looking up each key. Null if the lines do not lie together like that.
create function private.repeated_records(dataset private.datasets, lines text)
returns bigint[] language plpgsql stable set search_path = '' as $$
declare
  first_id bigint;
  last_id bigint;
begin
  select min(record_id), max(record_id) into first_id, last_id
  from unnest(array[split_part(lines collate "C", e'\n', 1), split_part(lines collate "C", e'\n', -1)]) as line
  cross join private.record_with_key(
    dataset.id, dataset.generation, private.key_of(nullif(line, '')::jsonb, dataset.key_columns)
  );
  return case when last_id - first_id between 1 and 2 * (select count(*) from private.numbered_lines(lines)) then
    private.records_spelled_as(dataset, lines, first_id, last_id)
  end;
end $$;

-- Neither side's size is known to the planner, which must not compare each with each.
create function private.records_spelled_as(dataset private.datasets, lines text, first_id bigint, last_id bigint)
returns bigint[] language sql stable set search_path = '' set enable_nestloop = off as $$
  select array(
    select distinct on (place) coalesce(record_id, 0)
    from (select private.without_blanks(line), place from private.numbered_lines(lines) offset 0) as incoming (line, place)
    left join (
      select record_id, cells_json from private.records_in(dataset.id, dataset.generation)
      where record_id between first_id and last_id and key is not null and octet_length(cells_json) < 2000
    ) as stored on cells_json collate "C" = line
    order by place
  );
$$;

create or replace function private.stage_by_key(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  brings_key boolean := private.brings_key(import);
  repeated bigint[] := case when not brings_key and import.mode <> 'append' then private.repeated_records(dataset, lines) end;
  patches private.record_patch[];
  unchanged bigint[];
  matched bigint[];
  unmatched text;
  first_match jsonb;
begin
  with paired as materialized (
    select
      place, line, record_id, private.weight_of(cells_json) as weight,
      case when record_id is not null then private.without_blanks(line) = cells_json end as is_same
    from private.keyed_lines(lines, import.columns, import.key_columns) as incoming (line, place, wanted)
    left join lateral (
      select * from private.record_with_key(dataset.id, dataset.generation, wanted) where not brings_key
      union all
      select * from private.staged_with_key(dataset.id, import.generation, wanted) where brings_key
    ) as stored on true
    where coalesce(repeated[place], 0) = 0
  )
  select
    array(select (record_id, line, weight)::private.record_patch from paired where not is_same),
    array(select record_id from paired where is_same),
    (select string_agg(line, e'\n' order by place) from paired where record_id is null),
    (select line::jsonb from paired where record_id is not null order by place limit 1),
    array(select record_id from paired where record_id is not null)
  into patches, unchanged, unmatched, first_match, matched;
  repeated := array_remove(repeated, 0);
  unchanged := unchanged || repeated;
  perform private.note_matches(import, matched || repeated);

  if import.mode = 'append' and first_match is not null then
    perform private.refuse(409, format(
      'The dataset already has a row with the key %s. Merge to update it.',
      private.describe_key(first_match, import.key_columns)
    ));
  end if;
  -- Among the staged records are those that earlier batches added.
  if brings_key and import.last_record_id_before < any (matched) then
    perform private.refuse_repeated_key(import);
  end if;
  -- The first batch that can tell speaks for the file.
  if import.feed_key_id is not null and import.mode in ('merge', 'mirror') and import.changed = 0
    and cardinality(patches) > cardinality(unchanged)
  then
    update private.imports set notice = private.stranger_notice(dataset, to_jsonb(array(
      select line::jsonb || jsonb_build_object('id', record_id) from unnest(patches[:20])
    )), import.key_columns)
    where id = import.id;
  end if;
  perform private.renew_records(dataset, unchanged);
  return private.stage_or_defer(import, patches) || private.stage_new_records(import, unmatched);
end $$;

-- A rewrite's rows carry the converted cells of the records that they name.
create or replace function private.stage_by_id(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  patches private.record_patch[] := array(
    select (record_id, patch - 'id', private.weight_of(cells_json))::private.record_patch
    from jsonb_array_elements(private.row_list(lines)) as patch
    cross join private.record_with_id(dataset.id, dataset.generation, (patch ->> 'id')::bigint)
  );
begin
  perform private.note_matches(import, array(select record_id from unnest(patches)));
  return private.stage_or_defer(import, patches);
end $$;

create function private.bit_of(record_id bigint) returns bigint language sql immutable
return 1::bigint << (record_id & 63)::integer;

-- Refuses a record that has been matched before.
create function private.note_matches(import private.imports, ids bigint[])
returns void language plpgsql set search_path = '' as $$
declare
  repeats boolean;
begin
  with words as materialized (
    select id >> 6 as word, bit_or(private.bit_of(id)) as bits from unnest(ids) as id group by 1
  ), noted as (
    insert into private.import_matches as known (import_id, word, bits) select import.id, word, bits from words
    on conflict (import_id, word) do update set bits = known.bits | excluded.bits where known.bits & excluded.bits = 0
    returning word
  )
  select sum(bit_count(bits::bit(64))) < cardinality(ids) or count(*) > (select count(*) from noted)
  into repeats from words;
  if repeats then
    perform private.refuse_repeated_key(import);
  end if;
end $$;

-- The ids in a range that have been matched, and a few on either side.
create function private.matches_between(import_id uuid, first bigint, last bigint)
returns setof bigint language sql stable as $$
  select word * 64 + place from private.import_matches, generate_series(0, 63) as place
  where import_matches.import_id = matches_between.import_id and word between first >> 6 and last >> 6
    and bits & private.bit_of(place) <> 0;
$$;

-- How far a sweep may skip from where it stands, because every id up to there has been matched.
create function private.matched_through(import private.imports)
returns bigint language sql stable set search_path = '' as $$
  select greatest(import.swept_to, (
    select (word + (bits = -1)::integer) * 64 - 1
    from (
      select word, bits, lead(word) over (order by word) as next_word from private.import_matches
      where import_id = import.id and word >= (import.swept_to + 1) >> 6
    ) as ahead
    where (bits <> -1 or next_word is distinct from word + 1) and exists (
      select from private.import_matches where import_id = import.id and word = (import.swept_to + 1) >> 6
    )
    order by word limit 1
  ));
$$;

-- What a record's cells become with a line, once they have lost `cleared`; null if they stay as
-- they are. A replace keeps none of them. The line's own spelling is kept where it says it all, so
-- that the next file's line is known for the same without being parsed.
create function private.changed_cells(stored_json text, line text, mode private.import_mode, cleared text[])
returns table (cells_json text) language sql immutable as $$
  select case
    when mode <> 'rewrite' and merged = stored then null
    when not has_blanks and merged = incoming then line
    else merged::text
  end
  from (
    select stored, incoming, has_blanks, case
      when has_blanks then jsonb_strip_nulls(case when mode = 'replace' then incoming else stored || incoming end)
      when mode = 'replace' then incoming
      else stored || incoming
    end
    from (
      select
        case when cleared = '{}' then stored_json::jsonb else stored_json::jsonb - cleared end,
        line::jsonb,
        strpos(line collate "C", 'null') > 0
      -- The offsets have each worked out once.
      offset 0
    ) as parsed (stored, incoming, has_blanks)
    offset 0
  ) as patched (stored, incoming, has_blanks, merged);
$$;

create or replace function private.stage_patches(import private.imports, patches private.record_patch[])
returns bigint[] language plpgsql set search_path = '' as $$
declare
  dataset private.datasets := private.lock_dataset(import.dataset_id);
  is_rekeyed boolean := not private.keeps_key(import);
  cleared text[] := case import.mode
    when 'rewrite' then private.retyped_columns(import.columns_before, import.columns)
    -- Records still hold the cells of deleted columns, and losing those is no change.
    when 'replace' then array(
      select 'c' || generate_series(1, dataset.last_column_number)
      except select id from private.column_list(import.columns)
    )
    else '{}'
  end;
  successors private.staged_record[];
  unchanged bigint[];
begin
  with patched as materialized (
    select stored.record_id, key, hand_edits, written_at, cells
    from unnest(patches) as patch
    cross join private.record_with_id(dataset.id, dataset.generation, patch.record_id) as stored
    cross join private.changed_cells(stored.cells_json, line, import.mode, cleared) as changed (cells)
  )
  select
    array(
      select (
        record_id,
        case when is_rekeyed then private.key_of(cells::jsonb, import.key_columns) else key end,
        cells, hand_edits,
        -- A change of type makes no row younger.
        case when import.mode = 'rewrite' then written_at else now() end
      )::private.staged_record
      from patched where cells is not null
    ),
    array(select record_id from patched where cells is null)
  into successors, unchanged;
  perform private.renew_records(dataset, unchanged);
  return private.stage_changes(import, successors);
end $$;

create or replace function private.unmatched_records(import private.imports, up_to bigint)
returns setof private.record_versions language sql stable as $$
  select * from private.records_in(import.dataset_id, import.generation - 1)
  where record_id > import.swept_to and record_id <= up_to and record_id not in (
    select private.matches_between(import.id, import.swept_to, up_to)
  );
$$;

-- Does the next stretch of what is left after the batches.
create or replace function private.sweep(import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  up_to bigint;
begin
  import.swept_to := least(import.last_record_id_before, private.matched_through(import));
  up_to := least(import.last_record_id_before, private.stretch_end(
    import.dataset_id, array[import.generation - 1, import.restores_generation], import.swept_to,
    case when import.mode = 'rewrite' then private.conversion_weight(private.columns_retyped_by(import)) else 0 end
  ));
  perform private.add_step(import, case import.mode
    when 'rewrite' then private.sweep_rewrites(import, up_to)
    when 'restore' then private.sweep_restores(import, up_to)
    else private.sweep_removals(import, up_to)
  end);
  update private.imports set swept_to = nullif(up_to, last_record_id_before)
  where id = import.id
  returning * into import;
  return import;
end $$;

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
