-- An import into a dataset of parts reaches only the parts that it is for: the one that it names,
-- or else those that its rows have. With a span it removes only rows of the dates from its first to
-- its last. Both are learnt from its batches, and bound the sweep that follows them.

-- Columns are by name. A null `part_column` is the dataset's, and '' ends its parts. In a rewrite
-- `part` is for the rows that have none.
create function private.confine_import(
  dataset private.datasets, import private.imports, part_column text, part text, span text
) returns private.imports language plpgsql set search_path = '' as $$
begin
  import.part_column := case
    when part_column is null then dataset.part_column
    when part_column <> '' then private.part_column_id(import.columns, part_column)
  end;
  if import.part_column = dataset.part_column then
    perform private.check_part_column_stays(dataset, import.columns);
  elsif dataset.part_column is not null and import.mode <> 'rewrite' then
    perform private.refuse(409, format(
      '"%s" is made of parts by "%s". Change that on the dataset''s page.',
      dataset.name, private.column_name(dataset.columns, dataset.part_column)
    ));
  end if;
  if part is not null and import.part_column is null then
    perform private.refuse(409, format('"%s" is not made of parts.', dataset.name));
  end if;

  import.part := private.spelt_part(import.columns, import.part_column, dataset.parts, part);
  import.parts := case when import.mode <> 'rewrite' and part is not null then array[import.part] end;
  import.key_columns := private.with_part_in_key(import.columns, import.key_columns, import.part_column);

  if span is not null then
    select id into import.span_column from private.column_list(import.columns) where name = span;
    if not private.is_dated_by(import.columns, import.span_column) then
      perform private.refuse(422, format('A span goes by a stored column of dates, and "%s" is not one.', span));
    end if;
  end if;
  return import;
end $$;

-- Whether rows may stay that an import knows nothing of, even if it is a replace.
create function private.is_confined(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.mode in ('append', 'merge', 'mirror', 'replace')
    and coalesce(import.part_column, import.span_column) is not null;
$$;

create function private.divides(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.mode <> 'restore' and import.part_column is not null
    and import.part_column is distinct from import.part_column_before;
$$;

-- Notes the parts of a stretch of the records that an import divides, and when each was last written.
create function private.find_parts(import private.imports, up_to bigint)
returns void language plpgsql set search_path = '' as $$
declare
  seen jsonb;
begin
  select coalesce(jsonb_object_agg(name, jsonb_build_object(
    'delivered_at', greatest(latest, (import.known_parts -> name ->> 'delivered_at')::timestamptz)
  )), '{}') into seen
  from (
    select
      coalesce(cells_json::jsonb ->> import.part_column, case when import.mode = 'rewrite' then import.part end),
      max(written_at)
    from private.records_in(import.dataset_id, import.generation - 1)
    where record_id > import.keyed_to and record_id <= up_to group by 1
  ) as written (name, latest)
  where name is not null;
  perform private.check_parts(array(select jsonb_object_keys(import.known_parts || seen)));
  update private.imports set known_parts = known_parts || seen where id = import.id;
end $$;

-- Gives a batch's lines their part, and widens the import's reach to hold them.
create function private.confine_batch(import private.imports, lines text)
returns text language plpgsql set search_path = '' as $$
declare
  sent jsonb := private.row_list(lines);
  rows jsonb := sent;
begin
  if import.part_column is not null and rows <> '[]' then
    rows := private.rows_in_part(rows, import.columns, import.part_column, import.part);
    rows := private.with_known_parts(rows, import.part_column, (select parts from private.datasets where id = import.dataset_id));
    import.parts := array(select distinct unnest(import.parts || private.parts_among(rows, import.part_column)) order by 1);
    perform private.check_parts(import.parts);
  end if;

  if import.span_column is not null then
    -- Nothing would tell such a row from its copy in the next file.
    perform private.refuse(422, format(
      'A row has no "%s". Without a key, each row of a span needs its date.',
      private.column_name(import.columns, import.span_column)
    ))
    from jsonb_array_elements(rows) as cells where import.key_columns = '{}' and cells ->> import.span_column is null;

    select least(import.span_first, min(day)), greatest(import.span_last, max(day))
    into import.span_first, import.span_last
    from jsonb_array_elements(rows) as cells, lateral (select (cells ->> import.span_column) collate "C") as dated (day);
  end if;

  update private.imports set parts = import.parts, span_first = import.span_first, span_last = import.span_last
  where id = import.id;
  return case when rows = sent then lines else private.row_lines(rows) end;
end $$;

-- The dataset's `parts` once an import has committed.
create function private.parts_after(dataset private.datasets, import private.imports)
returns jsonb language plpgsql set search_path = '' as $$
declare
  known jsonb := case when private.divides(import) then import.known_parts else dataset.parts end;
begin
  return case
    when import.part_column is null then '{}'
    when import.mode = 'restore' and import.parts is null then import.known_parts
    when import.mode = 'restore' then (known - import.parts) || (
      select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(import.known_parts) where key = any (import.parts)
    )
    -- A person who replaces a part with nothing removes it. A script's part may be empty for a while.
    when import.mode = 'replace' and import.feed_key_id is null and import.span_column is null
      and import.part is not null and not private.has_step(import, 0)
      then known - import.part
    else private.with_deliveries(known, import.parts, import.actor_name, import.feed_key_id)
  end;
end $$;

-- Confines a restore to the parts of the import that it undoes. The columns and the key are then
-- everyone's, and stay. An import that changed those is undone whole, until something else is written.
create function private.confine_restore(dataset private.datasets, undone private.imports, plan private.imports)
returns private.imports language plpgsql stable set search_path = '' as $$
declare
  retyped text := (private.retyped_columns(undone.columns_before, dataset.columns))[1];
begin
  plan.known_parts := undone.known_parts;
  plan.part_column := undone.part_column_before;
  if undone.parts is null or undone.part_column is distinct from dataset.part_column
    or dataset.updated_at = undone.ended_at and (undone.columns, undone.key_columns, undone.part_column)
      is distinct from (undone.columns_before, undone.key_columns_before, undone.part_column_before)
  then
    return plan;
  end if;

  if retyped is not null then
    perform private.refuse(409, format(
      '"%s" has changed its type since, so %s cannot be restored alone. Restore to before that change first.',
      private.column_name(dataset.columns, retyped), array_to_string(undone.parts, ', ')
    ));
  end if;
  plan.parts := undone.parts;
  plan.part_column := dataset.part_column;
  plan.columns := dataset.columns;
  plan.key_columns := dataset.key_columns;
  return plan;
end $$;

-- A restore of parts leaves alone a row that has moved to or from another, and takes the present
-- key. Either may give a row that returns the key of one that stays.
create function private.check_restored_keys(import private.imports, returning_records private.staged_record[])
returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse(409, format(
    'Restoring would give two rows the key %s. Change or remove the one that has it now.',
    private.describe_key(restored.cells_json::jsonb, import.key_columns)
  ))
  from unnest(returning_records) as restored
  cross join private.record_with_key(import.dataset_id, import.generation - 1, restored.key) as holder
  cross join private.record_with_id(import.dataset_id, import.restores_generation, holder.record_id) as past
  where holder.record_id <> restored.record_id and (
    not coalesce(past.cells_json::jsonb ->> import.part_column = any (import.parts), false)
    or private.key_of(past.cells_json::jsonb, import.key_columns) = restored.key
  );
end $$;
