-- A dataset's notes are a JSON array of {id, text, from, to, series?, is_public, author}, each pinned
-- to some days. They travel with its description, so whatever draws its rows has them.

create function private.checked_day(given text, name text) returns date language plpgsql set search_path = '' as $$
begin
  if coalesce(given, '') ~ '^(19|[2-9]\d)\d\d-\d\d-\d\d$' then
    return given::date;
  end if;
  raise invalid_datetime_format;
exception when invalid_datetime_format or datetime_field_overflow then
  perform private.refuse(422, format('A note''s "%s" must be a day from 1900 on, such as 2026-03-09.', name));
end $$;

create function private.patched_note(dataset private.datasets, before jsonb, patch jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  note constant jsonb := jsonb_strip_nulls(before || patch);
  words constant text := btrim(regexp_replace(coalesce(note ->> 'text', ''), '\s+', ' ', 'g'));
  first_day constant date := private.checked_day(note ->> 'from', 'from');
  last_day constant date := case when note ? 'to' then private.checked_day(note ->> 'to', 'to') end;
begin
  if words = '' then
    perform private.refuse(422, 'A note needs a text.');
  elsif length(words) > 120 then
    perform private.refuse(422, 'A note can have at most 120 characters.');
  elsif last_day < first_day then
    perform private.refuse(422, 'A note cannot end before it begins.');
  elsif jsonb_typeof(note -> 'is_public') <> 'boolean' then
    perform private.refuse(422, 'A note''s "is_public" must be true or false.');
  elsif patch ->> 'series' is not null then
    perform private.require_column(dataset, note #>> '{series, column}', '{text}', 'for a series');
    if jsonb_typeof(note #> '{series, value}') is distinct from 'string' or length(note #>> '{series, value}') not between 1 and 200 then
      perform private.refuse(422, 'A note''s series needs a value of its column, of at most 200 characters.');
    end if;
  end if;
  return jsonb_strip_nulls(jsonb_build_object(
    'id', before -> 'id', 'author', private.own_name(), 'text', words, 'from', first_day, 'to', nullif(last_day, first_day),
    'is_public', coalesce(note -> 'is_public', 'false'),
    'series', case when note ? 'series' then
      jsonb_build_object('column', note #> '{series, column}', 'value', note #> '{series, value}')
    end
  ));
end $$;

-- With an id, changes the fields that are given. Null takes one away. Whoever saves a note is its author.
create function public.save_note(dataset uuid, note jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  place integer;
  saved jsonb;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if jsonb_typeof(note) is distinct from 'object' then
    perform private.refuse(400, 'The note must be an object with a "text" and a "from".');
  end if;
  select number - 1 into place from jsonb_array_elements(target.notes) with ordinality as listed (item, number)
  where item ->> 'id' = note ->> 'id';
  if place is null and note ->> 'id' is not null then
    perform private.refuse(409, 'That note has been deleted.');
  elsif place is null and jsonb_array_length(target.notes) >= 200 then
    perform private.refuse(413, 'A dataset can have at most 200 notes. Delete some old ones.');
  end if;

  saved := private.patched_note(target, coalesce(
    target.notes -> place, jsonb_build_object('id', gen_random_uuid())
  ), note);
  update private.datasets
  set notes = case when place is null then notes || saved else jsonb_set(notes, array[place::text], saved) end
  where id = dataset;
  return private.answer(mutation, private.publish_dataset(dataset, '{}', mutation) || jsonb_build_object('id', saved -> 'id'));
end $$;

-- Safe to repeat.
create function public.delete_note(dataset uuid, note uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.edit_dataset(dataset);
  update private.datasets set notes = jsonb_path_query_array(notes, '$[*] ? (@.id != $id)', jsonb_build_object('id', note))
  where id = dataset;
  return private.publish_dataset(dataset);
end $$;

grant execute on function public.save_note, public.delete_note to authenticated;
