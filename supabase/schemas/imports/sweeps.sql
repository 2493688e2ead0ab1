-- An import may have to visit the records that were there when it began, a stretch at a time:
-- before its batches to give them its key or learn their parts, and afterwards to remove those that
-- no row matched, to convert them, or to put back what they were.

-- Stages records under the import's key, so that its rows can match them. The key thus commits, and
-- is restored, with the import.
create function private.give_keys(import private.imports, up_to bigint)
returns void language sql set search_path = '' as $$
  select private.add_step(import, private.stage_versions(import, array(
    select (
      record_id, private.key_of(cells, import.key_columns), cells_json, hand_edits, written_at
    )::private.staged_record
    from private.records_in(import.dataset_id, import.generation - 1)
    cross join lateral (select cells_json::jsonb offset 0) as parsed (cells)
    where record_id > import.keyed_to and record_id <= up_to
  )), 'keys');
$$;

-- Does the next stretch of what comes before the batches.
create function private.prepare_records(import private.imports)
returns private.imports language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  up_to bigint := least(
    private.stretch_end(import.dataset_id, array[import.generation - 1], import.keyed_to),
    import.last_record_id_before
  );
begin
  if private.brings_key(import) then
    perform private.give_keys(import, up_to);
  end if;
  if private.divides(import) then
    perform private.find_parts(import, up_to);
  end if;

  update private.imports set keyed_to = nullif(up_to, last_record_id_before)
  where id = import.id
  returning * into import;
  return import;
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;

create function private.unmatched_records(import private.imports, up_to bigint)
returns setof private.record_versions language sql stable as $$
  select * from private.records_in(import.dataset_id, import.generation - 1)
  where record_id > import.swept_to and record_id <= up_to and record_id not in (
    select private.matches_between(import.id, import.swept_to, up_to)
  );
$$;

create function private.sweep_removals(import private.imports, up_to bigint)
returns bigint[] language sql volatile set search_path = '' as $$
  select private.stage_changes(import, '{}', array(
    select record_id from private.unmatched_records(import, up_to)
    where (import.parts is null or cells_json::jsonb ->> import.part_column = any (import.parts)) and (
      import.span_column is null
      or (cells_json::jsonb ->> import.span_column) collate "C" between import.span_first and import.span_last
    )
  ));
$$;

-- The columns that an import gives another type, as it leaves them.
create function private.columns_retyped_by(import private.imports)
returns jsonb language sql immutable set search_path = '' as $$
  select to_jsonb(array(
    select item from jsonb_array_elements(import.columns) as item
    where item ->> 'id' in (select unnest(private.retyped_columns(import.columns_before, import.columns)))
  ));
$$;

-- Converting a cell in SQL takes as long as rewriting this many bytes.
create function private.conversion_weight(retyped jsonb) returns integer language sql immutable set search_path = ''
return 500 * jsonb_array_length(retyped);

create function private.sweep_rewrites(import private.imports, up_to bigint)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  retyped jsonb := private.columns_retyped_by(import);
  ids text[] := array(select id from private.column_list(retyped));
  rekeyed boolean := not private.keeps_key(import);
  filling jsonb := case when import.part is null then '{}' else
    jsonb_build_object(import.part_column, private.part_cell(import.columns, import.part_column, import.part))
  end;
begin
  return private.stage_changes(import, array(
    select (
      record_id, private.key_of(conformed, import.key_columns), conformed, hand_edits, written_at
    )::private.staged_record
    from private.unmatched_records(import, up_to)
    cross join lateral (select cells_json::jsonb offset 0) as parsed (cells)
    cross join lateral jsonb_strip_nulls(
      filling || case when cells ?| ids then cells - ids || private.conform_cells(cells, retyped) else cells end
    ) as conformed
    where rekeyed or cells ?| ids or import.part is not null and not cells ? import.part_column
  ));
end $$;

create function private.sweep_restores(import private.imports, up_to bigint)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  successors private.staged_record[];
  rekeyed private.staged_record[];
  removals bigint[];
  returned bigint;
begin
  select
    array_agg(version) filter (where in_cells and (past).born is not null),
    array_agg(version) filter (where not in_cells and import.parts is null),
    array_agg(record_id) filter (where (past).born is null),
    count(*) filter (where (present).born is null)
  into successors, rekeyed, removals, returned
  from private.differences(import, import.swept_to, up_to)
  cross join lateral (
    select (
      record_id,
      case when import.parts is null then (past).key else private.key_of((past).cells_json::jsonb, import.key_columns) end,
      (past).cells_json, (past).hand_edits, (past).written_at
    )::private.staged_record
  ) as restored (version);

  if import.parts is not null then
    perform private.check_restored_keys(import, successors);
  end if;
  perform private.add_step(import, private.stage_versions(import, coalesce(rekeyed, '{}')), 'keys');
  return private.stage_changes(import, coalesce(successors, '{}'), coalesce(removals, '{}'), returned);
end $$;

-- Does the next stretch of what is left after the batches.
create function private.sweep(import private.imports)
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
