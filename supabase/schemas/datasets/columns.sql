-- A dataset's columns are a JSON array of {id, name, type, format?, values?, formula?, lookup?, recorded?}.
-- A row's cells are a JSON object keyed by column id, without its blanks.

create function private.column_list(columns jsonb)
returns table (id text, name text, type text, is_computed boolean, place bigint)
language sql immutable
begin atomic
  select item ->> 'id', item ->> 'name', item ->> 'type', item ?| '{formula, lookup}', place
  from jsonb_array_elements(columns) with ordinality as listed (item, place);
end;
grant execute on function private.column_list to authenticated;

-- The order and colours of a text column's values, as [{value, colour?}].
create function private.checked_values(definition jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  listed constant jsonb := nullif(nullif(definition -> 'values', 'null'), '[]');
begin
  if listed is null or definition ->> 'type' <> 'text' then
    return null;
  end if;
  if jsonb_typeof(listed) <> 'array' or jsonb_array_length(listed) > 100 or length(listed::text) > 20000 then
    perform private.refuse(422, 'A column can put at most 100 values in order, of 20,000 characters in all.');
  end if;
  perform private.refuse(422, 'Each of a column''s values must be listed once, as {"value": "High"}, and may have a "colour": '
    'blue, orange, teal, pink, sky, yellow, purple, brown, red, green or grey.')
  from jsonb_array_elements(listed) as item
  having count(distinct item -> 'value') < count(*) or bool_or(
    jsonb_typeof(item -> 'value') <> 'string'
    or item ->> 'colour' not in ('blue', 'orange', 'teal', 'pink', 'sky', 'yellow', 'purple', 'brown', 'red', 'green', 'grey')
  );
  return (
    select jsonb_agg(jsonb_build_object('value', item -> 'value', 'colour', item -> 'colour') order by place)
    from jsonb_array_elements(listed) with ordinality as items (item, place)
  );
end $$;

create function private.checked_column(definition jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  name text := btrim(definition ->> 'name');
begin
  if coalesce(name, '') = '' then
    perform private.refuse(422, 'Every column needs a name.');
  end if;
  if coalesce(definition ->> 'type', '') not in ('text', 'number', 'boolean', 'date', 'datetime') then
    perform private.refuse(422, format(
      'The type of "%s" must be text, number, boolean, date or datetime.', name
    ));
  end if;
  if jsonb_typeof(definition -> 'format') not in ('object', 'null') or length((definition - 'values')::text) > 10000 then
    perform private.refuse(422, format(
      'The name, format or formula of "%s" is malformed or too long.', left(name, 80)
    ));
  end if;
  return jsonb_strip_nulls(jsonb_build_object(
    'id', definition -> 'id',
    'name', name,
    'type', definition -> 'type',
    'format', definition -> 'format',
    'values', private.checked_values(definition),
    'formula', definition ->> 'formula',
    'lookup', private.checked_lookup(definition),
    'recorded', case when jsonb_typeof(definition -> 'recorded') = 'object' then definition -> 'recorded' end
  ));
end $$;

create function private.check_column_set(columns jsonb)
returns void language plpgsql set search_path = '' as $$
begin
  if jsonb_array_length(columns) > 500 then
    perform private.refuse(413, 'A dataset can have at most 500 columns.');
  end if;
  perform private.refuse(409, format('There is already a column named "%s".', name))
  from private.column_list(columns) group by name having count(*) > 1;
end $$;

-- Applies a list of changes to `columns`. One with an id patches that column, or drops it with
-- {"removed": true}. One without patches the column of its name, or else adds a column.
create function private.change_column_list(inout columns jsonb, inout last_number integer, changes jsonb)
language plpgsql set search_path = '' as $$
declare
  change jsonb;
  position_in_list integer;
begin
  if jsonb_typeof(changes) is distinct from 'array' or changes @? 'strict $[*] ? (@.type() != "object")' then
    perform private.refuse(400, 'The columns must be a list of objects with a name and a type.');
  end if;
  perform private.check_column_set(jsonb_path_query_array(changes, '$[*] ? (exists(@.name))'));

  for change in select jsonb_array_elements(changes) loop
    select place - 1 into position_in_list
    from private.column_list(columns)
    where case when change ? 'id' then id = change ->> 'id' else name = btrim(change ->> 'name') end;

    if change @> '{"removed": true}' then
      columns := coalesce(columns - position_in_list, columns);
    elsif position_in_list is not null then
      columns := jsonb_set(
        columns, array[position_in_list::text], private.checked_column(columns -> position_in_list || change)
      );
    elsif change ? 'id' then
      perform private.refuse(409, 'That column has been deleted.');
    else
      last_number := last_number + 1;
      columns := columns || private.checked_column(change || jsonb_build_object('id', 'c' || last_number));
    end if;
  end loop;
  perform private.check_column_set(columns);
end $$;

-- The stored columns whose cells would have to be rewritten to go from one list to the other.
create function private.retyped_columns(before jsonb, after jsonb)
returns text[] language sql immutable set search_path = ''
return array(
  select id
  from private.column_list(before) as earlier
  join private.column_list(after) as later using (id)
  where earlier.is_computed <> later.is_computed or (earlier.type <> later.type and not later.is_computed)
);

-- The names that stored columns have had, as [{id, name}] with the latest first, once a dataset has changed
-- to `columns`. Files and feeds go on using them, and must not bring a renamed or deleted column back.
create function private.former_names(dataset private.datasets, columns jsonb)
returns jsonb language sql immutable set search_path = '' as $$
  select to_jsonb(array(
    select jsonb_build_object('id', id, 'name', name)
    from (
      select distinct on (name) id, name, place from private.column_list(dataset.columns || dataset.former_names)
      where not is_computed order by name, place
    ) as known
    where name not in (select name from private.column_list(former_names.columns))
    order by place limit 500
  ));
$$;

create function private.key_column_ids(columns jsonb, names text[])
returns text[] language plpgsql set search_path = '' as $$
begin
  perform private.refuse(422, format('The key names "%s", which is not a stored column.', wanted))
  from unnest(names) as wanted
  where not exists (select from private.column_list(columns) where name = wanted and not is_computed);
  return array(select id from private.column_list(columns) where name = any (names) order by place);
end $$;
