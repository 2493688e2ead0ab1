-- An import's batches: rows that are new, or that match older records by key or by id.

create function private.stage_by_key(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  brings_key boolean := private.brings_key(import);
  patches private.record_patch[];
  unchanged bigint[];
  unmatched text;
  first_match jsonb;
  last_match bigint;
begin
  with paired as materialized (
    -- Most rows of a file that is sent again are the same to the letter.
    select place, line, record_id, line = cells_json as is_same, private.weight_of(cells_json) as weight
    from private.keyed_lines(lines, import.columns, import.key_columns) as incoming (line, place, wanted)
    left join lateral (
      select * from private.record_with_key(dataset.id, dataset.generation, wanted) where not brings_key
      union all
      select * from private.staged_with_key(dataset.id, import.generation, wanted) where brings_key
    ) as stored on true
  ), noted as (
    insert into private.import_matches select import.id, record_id from paired where record_id is not null
  )
  select
    array(select (record_id, line, weight)::private.record_patch from paired where not is_same),
    array(select record_id from paired where is_same),
    (select string_agg(line, e'\n' order by place) from paired where record_id is null),
    (select line::jsonb from paired where record_id is not null order by place limit 1),
    (select max(record_id) from paired)
  into patches, unchanged, unmatched, first_match, last_match;

  if import.mode = 'append' and first_match is not null then
    perform private.refuse(409, format(
      'The dataset already has a row with the key %s. Merge to update it.',
      private.describe_key(first_match, import.key_columns)
    ));
  end if;
  -- Among the staged records are those that earlier batches added.
  if brings_key and last_match > import.last_record_id_before then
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
  insert into private.import_matches select import.id, record_id from unnest(patches);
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
