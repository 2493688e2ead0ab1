-- A dataset may be made of parts, by a column such as Depot. A row's part is that cell as text, and
-- the column is in any key that the dataset has. `datasets.parts` holds each part's last delivery:
--   {"Lyon": {delivered_at, delivered_by, feed_key_id, is_paused}}

create function private.column_name(columns jsonb, column_id text)
returns text language sql immutable set search_path = ''
return (select name from private.column_list(columns) where id = column_id);

create function private.part_column_id(columns jsonb, wanted text)
returns text language plpgsql set search_path = '' as $$
declare
  found_id text := (
    select id from private.column_list(columns) where name = wanted and type in ('text', 'number') and not is_computed
  );
begin
  if found_id is null then
    perform private.refuse(422, format('Parts go by a stored column of text or numbers, and "%s" is not one.', wanted));
  end if;
  return found_id;
end $$;

create function private.with_part_in_key(columns jsonb, key_columns text[], part_column text)
returns text[] language sql immutable set search_path = ''
return case
  when key_columns = '{}' or part_column is null or part_column = any (key_columns) then key_columns
  else array(select id from private.column_list(columns) where id = any (key_columns || part_column) order by place)
end;

create function private.check_part_column_stays(dataset private.datasets, columns jsonb)
returns void language plpgsql set search_path = '' as $$
begin
  if dataset.part_column is not null and (
    private.column_name(columns, dataset.part_column) is null
    or dataset.part_column = any (private.retyped_columns(dataset.columns, columns))
  ) then
    perform private.refuse(409, format(
      '"%s" is made of parts by "%s", so that column must stay as it is. Stop using parts first.',
      dataset.name, private.column_name(dataset.columns, dataset.part_column)
    ));
  end if;
end $$;

create function private.part_cell(columns jsonb, part_column text, part text)
returns jsonb language plpgsql immutable set search_path = '' as $$
begin
  if exists (select from private.column_list(columns) where id = part_column and type = 'number') then
    return to_jsonb(part::numeric);
  end if;
  return to_jsonb(part);
end $$;

-- A part's name as its rows have it, so that "lyon" does not start a second Lyon.
create function private.spelt_part(columns jsonb, part_column text, known jsonb, given text)
returns text language plpgsql set search_path = '' as $$
begin
  if given is null or known ? given then
    return given;
  end if;
  given := private.checked_name(given, 'part');
  if exists (select from private.column_list(columns) where id = part_column and type = 'number') then
    if given !~ '^-?[0-9]{1,15}([.][0-9]{1,15})?$' then
      perform private.refuse(422, format(
        '"%s" holds numbers, and "%s" is not one.', private.column_name(columns, part_column), given
      ));
    end if;
    return trim_scale(given::numeric)::text;
  end if;
  return coalesce((select min(name) from jsonb_object_keys(known) as name where lower(name) = lower(given)), given);
end $$;

-- Gives each row the part, if there is one, and refuses a row that has another or is left with none.
create function private.rows_in_part(rows jsonb, columns jsonb, part_column text, part text)
returns jsonb language plpgsql set search_path = '' as $$
declare
  name text := private.column_name(columns, part_column);
  cell jsonb := jsonb_build_object(part_column, private.part_cell(columns, part_column, part));
begin
  if part is null then
    perform private.refuse(422, format(
      'The dataset is made of parts by "%s", and a row has none. Say which part this is for.', name
    ))
    from jsonb_array_elements(rows) as cells where cells ->> part_column is null;
    return rows;
  end if;

  perform private.refuse(422, format(
    'This is for %s, but a row has "%s" in "%s".', part, left(cells ->> part_column, 80), name
  ))
  from jsonb_array_elements(rows) as cells where lower(btrim(cells ->> part_column)) <> lower(part);
  return to_jsonb(array(select cells || cell from jsonb_array_elements(rows) as cells));
end $$;

create function private.parts_among(rows jsonb, part_column text)
returns text[] language sql immutable set search_path = ''
return array(
  select distinct cells ->> part_column from jsonb_array_elements(rows) as cells where cells ->> part_column is not null
);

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

-- The list travels with the dataset's description, so it must stay small.
create function private.check_parts(names text[]) returns void language plpgsql set search_path = '' as $$
begin
  if cardinality(names) > 500 then
    perform private.refuse(413, 'A dataset has at most 500 parts, and this would take it past that.');
  end if;
  perform private.refuse(422, 'The name of a part has at most 200 characters.')
  from unnest(names) as name where length(name) > 200;
end $$;

create function private.with_deliveries(known jsonb, names text[], actor text, feed_key uuid)
returns jsonb language plpgsql set search_path = '' as $$
begin
  select known || coalesce(jsonb_object_agg(name, jsonb_strip_nulls(jsonb_build_object(
    'delivered_at', now(), 'delivered_by', actor, 'feed_key_id', feed_key
  ))), '{}') into known
  from unnest(names) as name;
  perform private.check_parts(array(select jsonb_object_keys(known)));
  return known;
end $$;

-- For rows that are written at once. private.publish_records tells clients.
create function private.note_deliveries(dataset private.datasets, names text[], actor text, feed_key uuid)
returns void language sql set search_path = '' as $$
  update private.datasets set parts = private.with_deliveries(parts, names, actor, feed_key)
  where id = dataset.id and part_column is not null;
$$;

create function private.parts_just_delivered(dataset private.datasets)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_object_agg(key, value) from jsonb_each(dataset.parts)
  where (value ->> 'delivered_at')::timestamptz = now();
$$;

-- A paused part is never late. Its next delivery ends the pause.
create function public.pause_part(dataset uuid, part text, paused boolean default true, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if not coalesce(target.parts ? part, false) then
    perform private.refuse(404, format('"%s" has no part "%s".', target.name, part));
  end if;
  update private.datasets set parts = jsonb_set(parts, array[part, 'is_paused'], to_jsonb(paused is true))
  where id = dataset;
  return private.answer(mutation, private.publish_dataset(dataset, '{}', mutation));
end $$;
grant execute on function public.pause_part to authenticated;
