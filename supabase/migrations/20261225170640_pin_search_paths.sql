-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- 244 random bits, as hexadecimal.
create or replace function private.new_secret() returns text language sql volatile set search_path = ''
return replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '');

-- Whether some fields still have the values that a client saw. This is how an undo spares what a
-- colleague has changed since.
create or replace function private.holds(fields jsonb, expected jsonb)
returns boolean language sql immutable set search_path = ''
return private.patched(fields, expected) = fields;

create or replace function private.refuse_cell(place bigint, column_name text, problem text)
returns void language sql set search_path = ''
return private.refuse(422, problem, jsonb_build_object('row', place, 'column', column_name));

-- For cells that were written under one set of columns and must now live under another. What has
-- no obvious meaning in the new type becomes blank; the import's history keeps the original.
create or replace function private.conform_cells(cells jsonb, columns jsonb)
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

create or replace function private.describe_key(cells jsonb, key_columns text[])
returns text language sql immutable set search_path = ''
return (select left(string_agg(cells ->> id, ', '), 120) from unnest(key_columns) as id);

create or replace function private.key_names(columns jsonb, key_columns text[])
returns text language sql immutable set search_path = ''
return (
  select string_agg(name, ', ' order by place) from private.column_list(columns) where id = any (key_columns)
);

-- The stored columns whose cells would have to be rewritten to go from one list to the other.
create or replace function private.retyped_columns(before jsonb, after jsonb)
returns text[] language sql immutable set search_path = ''
return array(
  select id
  from private.column_list(before) as earlier
  join private.column_list(after) as later using (id)
  where earlier.is_computed <> later.is_computed or (earlier.type <> later.type and not later.is_computed)
);

create or replace function private.is_dated_by(columns jsonb, column_id text)
returns boolean language sql immutable set search_path = ''
return exists (
  select from private.column_list(columns)
  where id = column_id and type in ('date', 'datetime') and not is_computed
);

create or replace function private.row_list(rows text) returns jsonb language sql immutable set search_path = ''
return case
  when rows = '' or starts_with(rows, '{') then '[' || replace(rtrim(rows, e'\n'), e'\n', ',') || ']'
  else rows
end::jsonb;

create or replace function private.row_lines(rows jsonb) returns text language sql immutable set search_path = ''
return array_to_string(array(select jsonb_array_elements(rows)), e'\n');

-- The usual spellings of a type's values. Rare ones, such as \u escapes, are left to check_cells.
create or replace function private.value_pattern(type text) returns text language sql immutable set search_path = ''
return case type
  when 'text' then '"(?:[^"\\\x01-\x1f]|\\["\\bfnrt])*"'
  when 'boolean' then 'true|false'
  when 'number' then '-?(?:0|[1-9][0-9]{0,20})(?:[.][0-9]{1,24})?(?:e[-+][0-9]{1,2})?'
  else '"' || private.time_pattern(type) || '"'
end;

create or replace function private.line_pattern(columns jsonb) returns text language sql immutable set search_path = ''
return (
  select format('\{(?:(?:%1$s)(?:,(?:%1$s))*)?\}', string_agg(member, '|' order by member))
  from (
    select format('"(?:%s)":(?:null|%s)', string_agg(id, '|' order by place), private.value_pattern(type))
    from private.column_list(columns) where not is_computed group by type
  ) as members (member)
  having count(*) > 0
);

-- True only of rows that private.check_cells would pass, at a fraction of its cost.
create or replace function private.are_sound_lines(rows text, columns jsonb)
returns boolean language sql immutable set search_path = ''
return (rows || e'\n') collate "C" ~ ('^(?:' || private.line_pattern(columns) || '\n)+$') is true
  and not exists (select from private.numbered_lines(rows) where octet_length(line) > 100000);

create or replace function private.edits_dataset(dataset uuid) returns boolean language sql stable set search_path = ''
return private.role_in((select workspace_id from private.datasets where id = dataset)) >= 'editor';

create or replace function private.hash_secret(secret text) returns text language sql immutable set search_path = ''
return encode(sha256(convert_to(secret, 'utf8')), 'hex');

-- An Idempotency-Key counts within its dataset, and for a day.
create or replace function private.feed_mutation(dataset uuid, idempotency_key text)
returns uuid language sql immutable set search_path = ''
return left(private.hash_secret(dataset || idempotency_key), 32)::uuid;

create or replace function private.list_files(workspace uuid, ids uuid[], mutation uuid default null)
returns jsonb language sql volatile set search_path = ''
return private.announce(workspace, private.entities('files', variadic ids), mutation);

create or replace function private.first_answer(mutation uuid) returns jsonb language sql volatile set search_path = ''
return (
  select answer from private.mutations
  where id = mutation and actor_id is not distinct from auth.uid()
);

-- The last five imports can be restored, and then that restore undone.
create or replace function private.generations_kept() returns integer language sql immutable set search_path = ''
return 6;

-- Six of twenty characters, no two of which look alike from across a room.
create or replace function private.new_pairing_code() returns text language sql volatile set search_path = ''
return (
  select string_agg(substr('ACDEFHJKMNPRTWXY3479', 1 + get_byte(uuid_send(gen_random_uuid()), 0) % 20, 1), '')
  from generate_series(1, 6)
);

create or replace function private.publish_screen(screen uuid, mutation uuid default null)
returns jsonb language sql volatile set search_path = ''
return private.announce(screen, private.entities('screens', screen), mutation);

-- In milliseconds. Commands end by this clock, whatever a television believes the time to be.
create or replace function public.read_clock() returns bigint language sql volatile set search_path = ''
return extract(epoch from clock_timestamp()) * 1000;

create or replace function private.after_restore() returns void language sql set search_path = ''
begin atomic
  update private.settings set epoch = gen_random_uuid() where is_only_row;
end;

create or replace function private.may_create_workspaces() returns boolean language sql stable set search_path = ''
return exists (
  select from private.settings, private.profiles
  where profiles.id = auth.uid() and (anyone_creates_workspaces or administrator_id = profiles.id)
);

-- Zones that both PostgreSQL and browsers know.
create or replace function private.is_time_zone(zone text) returns boolean language sql stable set search_path = ''
return zone = 'UTC' or (
  zone ~ '^[A-Z][A-Za-z]+/' and exists (select from pg_catalog.pg_timezone_names where name = zone)
);

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
