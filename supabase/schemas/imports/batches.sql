-- An import's batches: rows that are new, or that match older records by key or by id.

-- The ids from the record of a batch's first line to that of its last, if they are about as many as
-- its lines. A file that is sent again mostly has the same rows in the same order, and reading that
-- stretch costs a fraction of looking up each key.
create function private.stretch_of(dataset private.datasets, lines text, out first_id bigint, out last_id bigint)
language plpgsql stable set search_path = '' as $$
begin
  select min(record_id), max(record_id) into first_id, last_id
  from unnest(array[split_part(lines collate "C", e'\n', 1), split_part(lines collate "C", e'\n', -1)]) as line
  cross join private.record_with_key(
    dataset.id, dataset.generation, private.key_of(nullif(line, '')::jsonb, dataset.key_columns)
  )
  having max(record_id) - min(record_id) < 2 * (octet_length(lines) - octet_length(replace(lines collate "C", e'\n', '')));
end $$;

-- A batch's lines by what their keys find: the records that they repeat to the letter, patches for
-- the other records, and the lines that find none. The planner knows the size of neither the batch
-- nor the stretch, and must not compare each with each.
create function private.pair_lines(
  dataset private.datasets, import private.imports, lines text,
  out unchanged bigint[], out patches private.record_patch[], out unmatched text[]
) language plpgsql stable set search_path = '' set enable_nestloop = off set enable_mergejoin = off as $$
declare
  brings_key boolean := private.brings_key(import);
  first_id bigint;
  last_id bigint;
begin
  if not brings_key then
    select * into first_id, last_id from private.stretch_of(dataset, lines);
  end if;
  select
    coalesce(array_agg(record_id) filter (where is_same), '{}'),
    coalesce(array_agg((record_id, line, weight)::private.record_patch) filter (where not is_same), '{}'),
    array_agg(line order by place) filter (where record_id is null)
  into unchanged, patches, unmatched
  from (
    select
      place, line, coalesce(near.record_id, far.record_id) as record_id,
      private.weight_of(coalesce(near.cells_json, far.cells_json)) as weight,
      private.without_blanks(line) = coalesce(near.cells_json, far.cells_json) as is_same
    from private.keyed_lines(lines, import.columns, import.key_columns) as incoming (line, place, wanted)
    left join (
      select record_id, key, cells_json from private.records_in(dataset.id, dataset.generation)
      where record_id between first_id and last_id offset 0
    ) as near on near.key = wanted
    left join lateral (
      select * from private.record_with_key(dataset.id, dataset.generation, wanted)
      where near.record_id is null and not brings_key
      union all
      select * from private.staged_with_key(dataset.id, import.generation, wanted) where brings_key
    ) as far on true
    offset 0
  ) as paired;
end $$;

create function private.stage_by_key(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  patches private.record_patch[];
  unchanged bigint[];
  unmatched text[];
  matched bigint[];
begin
  select * into unchanged, patches, unmatched from private.pair_lines(dataset, import, lines);
  matched := unchanged || array(select record_id from unnest(patches));
  perform private.note_matches(import, matched);

  if import.mode = 'append' and matched <> '{}' then
    perform private.refuse(409, format(
      'The dataset already has a row with the key %s. Merge to update it.',
      private.describe_key(line::jsonb, import.key_columns)
    ))
    from unnest(string_to_array(lines, e'\n'), unmatched) as side_by_side (line, new_line)
    where line is distinct from new_line;
  end if;
  -- Among the staged records are those that earlier batches added.
  if private.brings_key(import) and import.last_record_id_before < any (matched) then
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
  return private.stage_or_defer(import, patches) || private.stage_new_records(import, array_to_string(unmatched, e'\n'));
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
