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
create function private.import_change(import private.imports, settled bigint[])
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

-- Whether an import counts towards the cadence. A person's first file only makes the dataset.
create function private.is_delivery(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.mode not in ('rewrite', 'restore') and (import.generation > 1 or import.feed_key_id is not null);
$$;

create function private.changes_anything(import private.imports, dataset private.datasets)
returns boolean language sql stable set search_path = '' as $$
  select dataset.is_draft
    or (import.columns, import.key_columns) <> (import.columns_before, import.key_columns_before)
    or import.part_column is distinct from import.part_column_before
    or exists (select from private.import_steps where import_id = import.id and record_ids <> '{}');
$$;

-- A column that a restore takes away was not deleted by anyone: the next file may bring it again.
create function private.former_names_after(dataset private.datasets, import private.imports)
returns jsonb language sql immutable set search_path = '' as $$
  select to_jsonb(array(
    select former from jsonb_array_elements(private.former_names(dataset, import.columns)) as former
    where import.mode <> 'restore' or former ->> 'id' not in (
      select id from private.column_list(dataset.columns) except select id from private.column_list(import.columns)
    )
  ));
$$;

-- An import that changes nothing makes no generation, and so uses up no restore point.
create function private.commit_import(dataset private.datasets, import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  is_change boolean := private.changes_anything(import, dataset);
  parts_before jsonb := dataset.parts;
  settled bigint[];
  expired uuid[] := '{}';
  moment constant timestamptz := clock_timestamp();
begin
  update private.datasets set
    generation = case when is_change then import.generation else generation end,
    columns = import.columns,
    former_names = private.former_names_after(dataset, import),
    key_columns = import.key_columns,
    part_column = import.part_column,
    parts = private.parts_after(dataset, import),
    row_count = row_count + import.added - import.removed,
    import_id = null,
    is_draft = false,
    updated_at = moment,
    restored_at = case when import.mode = 'restore' then moment else restored_at end,
    delivered_at = case when private.is_delivery(import) then now() else delivered_at end
  where id = dataset.id
  returning * into dataset;
  perform private.check_row_limit(dataset.row_count);

  delete from private.import_steps where import_id = import.id and kind = 'keys';
  settled := array(select unnest(record_ids) from private.import_steps where import_id = import.id and kind = 'overlaps');
  perform private.publish_dataset(dataset.id, case when is_change then private.import_change(import, settled) else '{}' end);
  delete from private.import_steps where import_id = import.id;

  if is_change then
    expired := private.keep_restore_point(import);
  end if;
  update private.imports set
    status = 'committed',
    generation = case when is_change then generation end,
    ended_at = dataset.updated_at,
    row_count = dataset.row_count,
    known_parts = parts_before
  where id = import.id
  returning * into import;
  perform private.announce(import.workspace_id, private.entities('imports', variadic import.id || expired));
  return import;
end $$;

-- Does the next piece of what is left. Answers {status: "running", progress} until it can answer
-- {status: "committed", added, changed, removed, rows}. The caller holds the dataset's lock.
create function private.finish_import(dataset private.datasets, import_id uuid, batches integer)
returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  import private.imports := private.resume_import(dataset, import_id);
begin
  if import.status = 'running' then
    perform private.refuse(409, format(
      'The import has %s of its %s batches, so it cannot finish.', count(*), batches
    ))
    from private.import_steps as step where step.import_id = import.id and number >= 0
    having count(*) is distinct from batches;
    if import.keyed_to is not null then
      perform private.refuse(409, 'The import has not finished beginning.');
    end if;

    if private.stage_deferred(import) then
      return '{"status": "running", "progress": 0}';
    end if;
    if import.mode not in ('append', 'merge') and import.swept_to is not null then
      import := private.sweep(import);
      if import.swept_to is not null then
        return jsonb_build_object(
          'status', 'running', 'progress', import.swept_to::float8 / import.last_record_id_before
        );
      end if;
    end if;
    perform private.check_counts_shown(import);
    if not private.settle_overlaps(import) then
      return '{"status": "running", "progress": 1}';
    end if;
    import := private.commit_import(dataset, private.resume_import(dataset, import_id));
  end if;

  return private.with_notice(jsonb_build_object(
    'status', 'committed',
    'added', import.added, 'changed', import.changed, 'removed', import.removed, 'rows', import.row_count
  ), import.notice);
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;
