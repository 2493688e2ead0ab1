-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- Confines rows that are written at once, and notes their delivery. No rows and no part say that
-- the parts which this key last delivered are alive.
create or replace function private.deliver_to_parts(
  feed_key private.feed_keys, dataset private.datasets, rows jsonb, part_column text, part text
) returns jsonb language plpgsql set search_path = '' as $$
begin
  part := private.feed_part(feed_key, dataset, part_column, part);
  if part is not null and dataset.part_column is null
    or part_column is not null and part_column is distinct from private.column_name(dataset.columns, dataset.part_column)
  then
    perform private.refuse(409, format('"%s" is not made of parts by "%s".', dataset.name, part_column));
  end if;
  if dataset.part_column is null then
    return rows;
  end if;

  perform private.check_cells(rows, dataset.columns);
  part := private.spelt_part(dataset.columns, dataset.part_column, dataset.parts, part);
  rows := private.rows_in_part(rows, dataset.columns, dataset.part_column, part);
  rows := private.with_known_parts(rows, dataset.part_column, dataset.parts);
  perform private.note_deliveries(dataset, case
    when part is not null then array[part]
    when rows <> '[]' then private.parts_among(rows, dataset.part_column)
    else array(
      select key from jsonb_each(dataset.parts)
      where value ->> 'feed_key_id' = feed_key.id::text and not value @> '{"is_paused": true}'
    )
  end, feed_key.label, feed_key.id);
  return rows;
end $$;

-- Gives a batch's lines their part, and widens the import's reach to hold them.
create or replace function private.confine_batch(import private.imports, lines text)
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

-- Rows that name their own part get it as the dataset spells it, or a mirror of LYON would double Lyon.
create function private.with_known_parts(rows jsonb, part_column text, known jsonb)
returns jsonb language plpgsql immutable set search_path = '' as $$
declare
  spellings jsonb := (
    select jsonb_object_agg(given, name) from (
      select given, min(name) as name
      from unnest(private.parts_among(rows, part_column)) as given
      join jsonb_object_keys(known) as name on lower(name) = lower(given)
      where not known ? given group by given
    ) as respelt
  );
begin
  if spellings is null then
    return rows;
  end if;
  return to_jsonb(array(
    select cells || jsonb_build_object(part_column, coalesce(spellings -> (cells ->> part_column), cells -> part_column))
    from jsonb_array_elements(rows) as cells
  ));
end $$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
