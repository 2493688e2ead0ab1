-- How a date or a datetime is written, as a regular expression that only real days match.
create function private.time_pattern(type text)
returns text language plpgsql immutable set search_path = '' as $$
declare
  ordinary_day constant text :=
    '[0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)';
  leap_day constant text :=
    '([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29';
  utc_time constant text := 'T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9][.][0-9]{3}Z';
begin
  return format('(?:%s|%s)%s', ordinary_day, leap_day, case when type = 'datetime' then utc_time end);
end $$;

-- A JSON path filter that holds for a cell which does not fit a type. Checking a batch a column
-- at a time this way costs a fraction of visiting each cell in SQL.
create function private.misfit_filter(type text)
returns text language plpgsql immutable set search_path = '' as $$
begin
  return '@.type() != "null" && (' || case type
    when 'text' then '@.type() != "string"'
    when 'boolean' then '@.type() != "boolean"'
    when 'number' then '@.type() != "number" || @.abs() > 1.7976931348623157e308'
    else format('@.type() != "string" || !(@ like_regex "^%s$")', private.time_pattern(type))
  end || ')';
end $$;

create function private.fits(cell jsonb, type text) returns boolean language sql immutable
return not jsonb_path_exists(cell, format('strict $ ? (%s)', private.misfit_filter(type))::jsonpath);

create function private.refuse_cell(place bigint, column_name text, problem text)
returns void language sql set search_path = ''
return private.refuse(422, problem, jsonb_build_object('row', place, 'column', column_name));

-- `rows` is a list of cell objects, each with its record's "id" if it has one.
create function private.check_cells(rows jsonb, columns jsonb)
returns void language plpgsql set search_path = '' set plan_cache_mode = force_generic_plan as $$
declare
  stored record;
  known text[] := array['id'] || array(select id from private.column_list(columns) where not is_computed);
begin
  if jsonb_typeof(rows) is distinct from 'array' or rows @? 'strict $[*] ? (@.type() != "object")' then
    perform private.refuse(400, 'The rows must be a list of objects.');
  end if;
  perform private.refuse(409, 'A column that this change writes to has been deleted, or is computed.')
  from jsonb_array_elements(rows) as cells where cells - known <> '{}';

  for stored in
    select * from private.column_list(columns)
    where not is_computed and (jsonb_array_length(rows) > 1 or rows -> 0 ? id)
  loop
    continue when not jsonb_path_exists(rows, format(
      'strict $[*] ? (exists(@.%s ? (%s)))', stored.id, private.misfit_filter(stored.type)
    )::jsonpath);
    perform private.refuse_cell(place, stored.name, format(
      '"%s" holds %s values, and %s is not one.',
      stored.name, stored.type, left((cells -> stored.id)::text, 80)
    ))
    from jsonb_array_elements(rows) with ordinality as incoming (cells, place)
    where not private.fits(cells -> stored.id, stored.type);
  end loop;

  perform private.refuse_cell(incoming.place, name, format(
    'A cell holds at most 100,000 characters; one in "%s" has %s.', name, length(cells ->> id)
  ))
  from jsonb_array_elements(rows) with ordinality as incoming (cells, place), private.column_list(columns)
  where pg_column_size(cells) > 100000 and length(cells ->> id) > 100000;
end $$;

-- For cells that were written under one set of columns and must now live under another. What has
-- no obvious meaning in the new type becomes blank; the import's history keeps the original.
create function private.conform_cells(cells jsonb, columns jsonb)
returns jsonb language sql immutable set search_path = ''
return (
  select coalesce(jsonb_object_agg(id, case
    when private.fits(cells -> id, type) then cells -> id
    when type = 'text' then to_jsonb(cells ->> id)
    when type = 'number' and cells ->> id ~ '^-?[0-9]{1,15}([.][0-9]+)?$'
      then to_jsonb((cells ->> id)::float8)
  end), '{}')
  from private.column_list(columns)
  where cells ? id and not is_computed
);

create function private.compound_key(cells jsonb, key_columns text[]) returns text language sql immutable
return (
  select md5(jsonb_agg(cells -> id order by place)::text)
  from unnest(key_columns) with ordinality as part (id, place)
  having count(cells ->> id) = count(*)
);

-- What a row's key is indexed as; null if any part is blank. Long keys are hashed to fit the index.
create function private.key_of(cells jsonb, key_columns text[]) returns text language sql immutable
return case
  when cardinality(key_columns) = 0 then null
  when cardinality(key_columns) > 1 then private.compound_key(cells, key_columns)
  when octet_length(cells ->> key_columns[1]) > 200 then md5(cells ->> key_columns[1])
  else cells ->> key_columns[1]
end;

create function private.describe_key(cells jsonb, key_columns text[])
returns text language sql immutable set search_path = ''
return (select left(string_agg(cells ->> id, ', '), 120) from unnest(key_columns) as id);

create function private.key_names(columns jsonb, key_columns text[])
returns text language sql immutable set search_path = ''
return (
  select string_agg(name, ', ' order by place) from private.column_list(columns) where id = any (key_columns)
);

-- Typed as a key, so that it can stand in for one: coalesce(key, private.refuse_blank_key(…)).
create function private.refuse_blank_key(place bigint, columns jsonb, key_columns text[])
returns text language plpgsql set search_path = '' as $$
declare
  names text := private.key_names(columns, key_columns);
begin
  perform private.refuse_cell(place, names, format('The key (%s) is blank.', names));
end $$;

-- Rows that are matched by key must each have one.
create function private.check_keys_present(rows jsonb, columns jsonb, key_columns text[])
returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse_blank_key(place, columns, key_columns)
  from jsonb_array_elements(rows) with ordinality as incoming (cells, place), unnest(key_columns) as id
  where cells ->> id is null;
end $$;
