-- After its batches an import may have to visit the records that none of them matched: to remove
-- them, to give them the new key and types, or to put back what they were.

create function private.unmatched_records(import private.imports, up_to bigint)
returns setof private.record_versions language sql stable as $$
  select * from private.records_in(import.dataset_id, import.generation - 1)
  where record_id > import.swept_to and record_id <= up_to and record_id not in (
    select matched.record_id from private.import_matches as matched
    where import_id = import.id and matched.record_id > import.swept_to and matched.record_id <= up_to
  );
$$;

create function private.sweep_removals(import private.imports, up_to bigint)
returns bigint[] language sql volatile set search_path = '' as $$
  select private.stage_versions(
    import, '{}', array(select record_id from private.unmatched_records(import, up_to))
  );
$$;

create function private.sweep_rewrites(import private.imports, up_to bigint)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  retyped text[] := private.retyped_columns(import.columns_before, import.columns);
  rekeyed boolean := not private.keeps_key(import);
begin
  return private.stage_versions(import, array(
    select (
      record_id, private.key_of(conformed, import.key_columns), conformed, hand_edits
    )::private.staged_record
    from private.unmatched_records(import, up_to), cast(cells_json as jsonb) as cells, jsonb_strip_nulls(
      case when cells ?| retyped then private.conform_cells(cells, import.columns) else cells end
    ) as conformed
    where rekeyed or cells ?| retyped
  ), '{}');
end $$;

create function private.sweep_restores(import private.imports, up_to bigint)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  successors private.staged_record[];
  removals bigint[];
begin
  with wanted as (
    select * from private.records_in(import.dataset_id, import.restores_generation)
    where record_id > import.swept_to and record_id <= up_to
  )
  select
    array_agg((record_id, wanted.key, wanted.cells_json, wanted.hand_edits)::private.staged_record)
      filter (where wanted.cells_json is not null),
    array_agg(record_id) filter (where wanted.cells_json is null)
  into successors, removals
  from wanted
  full join private.unmatched_records(import, up_to) as present using (record_id)
  where wanted.born is distinct from present.born
    and (wanted.key, wanted.cells_json::jsonb) is distinct from (present.key, present.cells_json::jsonb);
  return private.stage_versions(import, coalesce(successors, '{}'), coalesce(removals, '{}'));
end $$;

-- Walks the next stretch of the records that were there when the import began.
create function private.sweep(import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  up_to bigint;
  touched bigint[];
begin
  select record_id into up_to from private.record_versions
  where dataset_id = import.dataset_id and record_id > import.swept_to
  order by record_id offset 20000 limit 1;
  up_to := least(up_to, import.last_record_id_before);

  touched := case import.mode
    when 'rewrite' then private.sweep_rewrites(import, up_to)
    when 'restore' then private.sweep_restores(import, up_to)
    else private.sweep_removals(import, up_to)
  end;
  insert into private.import_steps
  select import.id, least(min(number), 0) - 1, touched from private.import_steps where import_id = import.id;

  update private.imports set swept_to = nullif(up_to, last_record_id_before)
  where id = import.id
  returning * into import;
  return import;
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;
