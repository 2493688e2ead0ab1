-- How a workspace divides time, as the client's `Calendar`.
create function private.calendar_of(workspace uuid) returns jsonb language sql stable set search_path = ''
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

grant execute on function public.update_calendar to authenticated;
