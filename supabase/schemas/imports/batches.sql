-- An import's batches: rows that are new, or that match older records by key or by id.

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

create function private.stage_by_key(dataset private.datasets, import private.imports, lines text)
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
create function private.stage_by_id(dataset private.datasets, import private.imports, lines text)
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

create function private.has_step(import private.imports, step integer)
returns boolean language sql stable set search_path = '' as $$
  select exists (select from private.import_steps where import_id = import.id and number = step);
$$;

-- Answers {status: "written"}. Rows get their ids in the order of their batches, so one that has
-- overtaken the batch before it answers {status: "early"}, and is sent again. The caller holds the
-- dataset's lock.
create function private.stage_batch(dataset private.datasets, import_id uuid, batch integer, rows text)
returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  import private.imports := private.resume_import(dataset, import_id);
  lines text;
  touched bigint[];
begin
  if private.has_step(import, batch) then
    return '{"status": "written"}';
  end if;
  if import.status <> 'running' or import.swept_to is distinct from 0 or import.keyed_to is not null
    or import.mode = 'restore' or batch < 0
  then
    perform private.refuse(409, 'This import takes no more rows.');
  end if;
  if batch > 0 and not private.has_step(import, batch - 1) then
    return '{"status": "early"}';
  end if;

  lines := private.checked_lines(rows, import.columns, may_have_ids => import.mode = 'rewrite');
  if private.is_confined(import) then
    lines := private.confine_batch(import, lines);
  end if;
  touched := case
    when import.mode = 'rewrite' then private.stage_by_id(dataset, import, lines)
    when import.key_columns <> '{}' and dataset.row_count > 0
      and (private.keeps_key(import) or private.brings_key(import))
      then private.stage_by_key(dataset, import, lines)
    else private.stage_new_records(import, lines)
  end;
  insert into private.import_steps (import_id, number, record_ids) values (import.id, batch, touched);
  perform private.check_row_limit(
    added + case when mode in ('append', 'merge') then dataset.row_count else 0 end
  )
  from private.imports where id = import.id;
  return '{"status": "written"}';
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;
