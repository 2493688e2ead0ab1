-- Writing an import's rows into the next generation.

create type private.staged_record as (record_id bigint, key text, cells_json text, hand_edits jsonb);

-- Records one step: `successors` take the place of their records' present versions, if any, and
-- `removals` end theirs.
create function private.stage_versions(
  import private.imports, successors private.staged_record[], removals bigint[]
) returns bigint[] language plpgsql set search_path = '' as $$
declare
  touched bigint[] := array(select record_id from unnest(successors)) || removals;
  ended integer;
begin
  update private.record_versions set died = import.generation where ctid = any (array(
    select address from private.versions_of(import.dataset_id, touched) where died is null
  ));
  get diagnostics ended = row_count;

  insert into private.record_versions (dataset_id, record_id, born, key, cells_json, hand_edits)
  select import.dataset_id, record_id, import.generation, key, cells_json, hand_edits from unnest(successors);

  update private.imports set
    added = added + cardinality(touched) - ended,
    changed = changed + ended - cardinality(removals),
    removed = removed + cardinality(removals)
  where id = import.id;
  return touched;
end $$;

create function private.stage_new_records(import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  last_id bigint := (select last_record_id from private.datasets where id = import.dataset_id);
  row_total integer;
begin
  insert into private.record_versions (dataset_id, record_id, born, key, cells_json)
  select import.dataset_id, last_id + place, import.generation, key, private.without_blanks(line)
  from private.keyed_lines(lines, import.columns, import.key_columns);
  get diagnostics row_total = row_count;

  update private.datasets set last_record_id = last_id + row_total where id = import.dataset_id;
  update private.imports set added = added + row_total where id = import.id;
  return array(select generate_series(last_id + 1, last_id + row_total));
end $$;

-- What a record's cells become with a line of a batch; null if they stay as they are.
create function private.changed_cells(stored_json text, line text, mode private.import_mode)
returns text language plpgsql immutable set search_path = '' as $$
declare
  stored jsonb := stored_json;
  merged jsonb := case when mode = 'replace' then line::jsonb else stored || line::jsonb end;
begin
  return nullif(jsonb_strip_nulls(merged), stored);
end $$;

create function private.stage_by_key(import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  successors private.staged_record[];
  unmatched text;
  first_match jsonb;
begin
  with paired as materialized (
    select
      place, line, record_id, key, hand_edits,
      -- Most rows of a file that is sent again are the same to the letter.
      case when line <> cells_json then private.changed_cells(cells_json, line, import.mode) end as changed
    from private.keyed_lines(lines, import.columns, import.key_columns) as incoming (line, place, wanted)
    left join private.record_with_key(import.dataset_id, import.generation - 1, wanted) on true
  ), noted as (
    insert into private.import_matches select import.id, record_id from paired where record_id is not null
  )
  select
    array(
      select (record_id, key, changed, hand_edits)::private.staged_record
      from paired where changed is not null
    ),
    (select string_agg(line, e'\n' order by place) from paired where record_id is null),
    (select line::jsonb from paired where record_id is not null order by place limit 1)
  into successors, unmatched, first_match;

  if import.mode = 'append' and first_match is not null then
    perform private.refuse(409, format(
      'The dataset already has a row with the key %s. Merge to update it.',
      private.describe_key(first_match, import.key_columns)
    ));
  end if;
  return private.stage_versions(import, successors, '{}') || private.stage_new_records(import, unmatched);
end $$;

-- A rewrite's rows carry the converted cells of the records that they name.
create function private.stage_by_id(import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  retyped text[] := private.retyped_columns(import.columns_before, import.columns);
  successors private.staged_record[] := array(
    select (record_id, private.key_of(merged, import.key_columns), merged, hand_edits)::private.staged_record
    from jsonb_array_elements(private.row_list(lines)) as patch
    cross join private.record_with_id(import.dataset_id, import.generation - 1, (patch ->> 'id')::bigint)
    cross join lateral jsonb_strip_nulls((cells_json::jsonb - retyped) || (patch - 'id')) as merged
  );
begin
  insert into private.import_matches select import.id, record_id from unnest(successors);
  return private.stage_versions(import, successors, '{}');
end $$;

create function private.refuse_repeated_key(import private.imports)
returns void language sql set search_path = '' as $$
  select private.refuse(409, format(
    'Two rows have the same key (%s). Remove one, or choose a key that is unique.',
    private.key_names(import.columns, import.key_columns)
  ));
$$;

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
  if import.status <> 'running' or import.swept_to is distinct from 0
    or import.mode = 'restore' or batch < 0
  then
    perform private.refuse(409, 'This import takes no more rows.');
  end if;
  if batch > 0 and not private.has_step(import, batch - 1) then
    return '{"status": "early"}';
  end if;

  lines := private.checked_lines(rows, import.columns, may_have_ids => import.mode = 'rewrite');
  touched := case
    when import.mode = 'rewrite' then private.stage_by_id(import, lines)
    when import.key_columns <> '{}' and private.keeps_key(import) and dataset.row_count > 0
      then private.stage_by_key(import, lines)
    else private.stage_new_records(import, lines)
  end;
  insert into private.import_steps values (import.id, batch, touched);
  perform private.check_row_limit(
    added + case when mode in ('append', 'merge') then dataset.row_count else 0 end
  )
  from private.imports where id = import.id;
  return '{"status": "written"}';
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;
