-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function public.update_calendar;

-- By hand: changes to existing tables and enums.
alter table private.workspaces add locale text;
-- End of the part by hand.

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

create or replace function private.checked_column(definition jsonb)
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

create or replace function private.checked_day(given text, name text) returns date language plpgsql set search_path = '' as $$
begin
  if coalesce(given, '') ~ '^(19|[2-9]\d)\d\d-\d\d-\d\d$' then
    return given::date;
  end if;
  raise invalid_datetime_format;
exception when invalid_datetime_format or datetime_field_overflow then
  perform private.refuse(422, format('A note''s "%s" must be a day from 1900 on, such as 2026-03-09.', name));
end $$;

create or replace function private.patched_note(dataset private.datasets, before jsonb, patch jsonb)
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
create or replace function public.save_note(dataset uuid, note jsonb, mutation uuid default null)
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

-- The trail of the version that takes the place of `existing`, with at most `most` steps.
create or replace function private.next_trail(
  existing private.record_versions, generation integer, was jsonb, step jsonb, most integer
) returns jsonb language sql immutable as $$
  select case
    when existing.record_id is null then jsonb_build_array(step)
    when existing.born < generation then jsonb_build_array(step || jsonb_build_object('was', was, 'follows', true))
    when existing.trail is null then jsonb_build_array(step || jsonb_build_object('was', was, 'since', existing.written_at))
    when most = 1 or octet_length(existing.trail::text) > 20000 then jsonb_build_array(step || jsonb_build_object('was', was))
    when jsonb_array_length(existing.trail) < most then existing.trail || (step || jsonb_build_object('was', was))
    else jsonb_set(existing.trail - 1, '{1}', jsonb_build_object(
      'at', existing.trail #> '{2, at}',
      'count', coalesce((existing.trail #>> '{1, count}')::bigint, 1) + 1,
      'was', (existing.trail #> '{2, was}') || (existing.trail #> '{1, was}')
    )) || (step || jsonb_build_object('was', was))
  end
$$;

-- {column: [before, after]}.
create or replace function private.cell_changes(was jsonb, cells jsonb) returns jsonb language sql immutable set search_path = ''
return (select jsonb_object_agg(key, jsonb_build_array(value, cells -> key)) from jsonb_each(was) where value <> coalesce(cells -> key, 'null'));

create or replace trigger pass_calendar_to_audiences after update on private.workspaces
for each row when (
  (old.time_zone, old.week_start, old.fiscal_year_start, old.working_days, old.holidays, old.locale)
  is distinct from (new.time_zone, new.week_start, new.fiscal_year_start, new.working_days, new.holidays, new.locale)
)
execute function private.pass_calendar_to_audiences();

create or replace trigger pass_calendar_to_screens after update on private.workspaces
for each row when (
  (old.time_zone, old.week_start, old.fiscal_year_start, old.working_days, old.holidays, old.locale)
  is distinct from (new.time_zone, new.week_start, new.fiscal_year_start, new.working_days, new.holidays, new.locale)
)
execute function private.pass_calendar_to_screens();

-- How a workspace divides time, as the client's `Calendar`.
create or replace function private.calendar_of(workspace uuid) returns jsonb language sql stable set search_path = ''
return (
  select jsonb_build_object(
    'timeZone', time_zone, 'weekStart', week_start,
    'fiscalYearStart', fiscal_year_start, 'workingDays', working_days, 'holidays', holidays, 'locale', locale
  )
  from private.workspaces where id = workspace
);

-- Changes only what is given. Holidays are added and removed, so that two people's changes both count.
-- An empty locale goes back to each reader's own.
create function public.update_calendar(
  workspace uuid,
  fiscal_year_start integer default null,
  working_days integer[] default null,
  add_holidays date[] default '{}',
  remove_holidays date[] default '{}',
  mutation uuid default null,
  locale text default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  changed private.workspaces;
begin
  perform private.require_role(workspace, 'owner');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if fiscal_year_start not between 1 and 12 then
    perform private.refuse(422, 'The fiscal year starts in a month from 1 (January) to 12 (December).');
  end if;
  if working_days = '{}' or not working_days <@ '{1, 2, 3, 4, 5, 6, 7}' then
    perform private.refuse(422, 'Name at least one working day, from 1 (Monday) to 7 (Sunday).');
  end if;
  perform private.refuse(422, 'A holiday must be a date from the year 1900 to 9999.')
  from unnest(add_holidays) as day where (day between '1900-01-01' and '9999-12-31') is not true;
  if locale !~ '^([a-z]{2}(-[A-Z]{2})?)?$' then
    perform private.refuse(422, 'A locale is a language and a country, such as en-GB or de-DE.');
  end if;

  update private.workspaces as kept set
    locale = nullif(coalesce(update_calendar.locale, kept.locale), ''),
    fiscal_year_start = coalesce(update_calendar.fiscal_year_start, kept.fiscal_year_start),
    working_days = array(select distinct unnest(coalesce(update_calendar.working_days, kept.working_days)) order by 1),
    holidays = array(select unnest(holidays || add_holidays) except select unnest(remove_holidays) order by 1)
  where id = workspace
  returning * into changed;
  if cardinality(changed.holidays) > 1000 then
    perform private.refuse(413, 'A workspace can have at most 1,000 holidays. Remove some of the past ones.');
  end if;
  return private.announce(workspace, private.entities('workspaces', workspace), mutation);
end $$;

create or replace view public.workspaces with (security_invoker) as
select
  id, name, time_zone, week_start, created_at, allows_sharing, requires_second_factor, joining_domains,
  fiscal_year_start, working_days, holidays, locale
from private.workspaces;

grant execute on function public.update_calendar to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
