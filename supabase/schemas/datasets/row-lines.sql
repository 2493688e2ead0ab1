-- A batch of rows is JSON text: a list, or an object on each line. Lines written without spaces
-- are checked all at once by one pattern, and can then be stored without ever being parsed.

create function private.row_list(rows text) returns jsonb language sql immutable set search_path = ''
return case
  when rows = '' or starts_with(rows, '{') then '[' || replace(rtrim(rows, e'\n'), e'\n', ',') || ']'
  else rows
end::jsonb;

create function private.row_lines(rows jsonb) returns text language sql immutable set search_path = ''
return array_to_string(array(select jsonb_array_elements(rows)), e'\n');

create function private.numbered_lines(lines text)
returns table (line text, place bigint) language sql immutable
begin atomic
  select line, place from string_to_table(lines collate "C", e'\n') with ordinality as numbered (line, place);
end;

-- The usual spellings of a type's values. Rare ones, such as \u escapes, are left to check_cells.
create function private.value_pattern(type text) returns text language sql immutable set search_path = ''
return case type
  when 'text' then '"(?:[^"\\\x01-\x1f]|\\["\\bfnrt])*"'
  when 'boolean' then 'true|false'
  when 'number' then '-?(?:0|[1-9][0-9]{0,20})(?:[.][0-9]{1,24})?(?:e[-+][0-9]{1,2})?'
  else '"' || private.time_pattern(type) || '"'
end;

create function private.line_pattern(columns jsonb) returns text language sql immutable set search_path = ''
return (
  select format('\{(?:(?:%1$s)(?:,(?:%1$s))*)?\}', string_agg(member, '|' order by member))
  from (
    select format('"(?:%s)":(?:null|%s)', string_agg(id, '|' order by place), private.value_pattern(type))
    from private.column_list(columns) where not is_computed group by type
  ) as members (member)
  having count(*) > 0
);

-- True only of rows that private.check_cells would pass, at a fraction of its cost.
create function private.are_sound_lines(rows text, columns jsonb)
returns boolean language sql immutable set search_path = ''
return (rows || e'\n') collate "C" ~ ('^(?:' || private.line_pattern(columns) || '\n)+$') is true
  and not exists (select from private.numbered_lines(rows) where octet_length(line) > 100000);

create function private.checked_lines(rows text, columns jsonb, may_have_ids boolean)
returns text language plpgsql set search_path = '' as $$
declare
  list jsonb;
begin
  if private.are_sound_lines(rows, columns) then
    return rows;
  end if;
  list := private.row_list(rows);
  perform private.check_cells(list, columns);
  if not may_have_ids and list @? '$[*].id' then
    perform private.refuse(400, 'Only a rewrite names records by their "id".');
  end if;
  return private.row_lines(list);
end $$;

create function private.without_blanks(line text) returns text language sql immutable
return case
  when strpos(line collate "C", 'null') > 0 then jsonb_strip_nulls(line::jsonb)::text
  else line
end;

-- Each line with its private.key_of, which must not be blank. A whole number or a short, simple
-- text is cut straight out of the line. The offset has that done once.
create function private.keyed_lines(lines text, columns jsonb, key_columns text[])
returns table (line text, place bigint, key text) language sql stable
begin atomic
  select line, place, case
    when key_columns = '{}' then null
    when token like '"%"' and octet_length(token) < 200 and strpos(token, '\') = 0
      then split_part(token, '"', 2)
    when octet_length(token) < 200 and ltrim(token, '0123456789') = '' then token
    else coalesce(
      private.key_of(line::jsonb, key_columns), private.refuse_blank_key(place, columns, key_columns)
    )
  end
  from (
    select line, place, case when cardinality(key_columns) = 1 then
      split_part(split_part(split_part(line, '"' || key_columns[1] || '":', -1), ',', 1), '}', 1)
    end
    from private.numbered_lines(lines) offset 0
  ) as cut (line, place, token);
end;
