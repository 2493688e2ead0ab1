-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
alter table private.workspaces
  add fiscal_year_start integer not null default 1,
  add working_days integer[] not null default '{1, 2, 3, 4, 5}',
  add holidays date[] not null default '{}';
alter table private.screens add calendar jsonb not null default '{}';
-- End of the part by hand.

create or replace trigger pass_calendar_to_audiences after update on private.workspaces
for each row when (
  (old.time_zone, old.week_start, old.fiscal_year_start, old.working_days, old.holidays)
  <> (new.time_zone, new.week_start, new.fiscal_year_start, new.working_days, new.holidays)
)
execute function private.pass_calendar_to_audiences();

create or replace function private.add_screen(workspace uuid, offer private.pairing_codes, name text)
returns private.screens language plpgsql set search_path = '' as $$
declare
  taken text[] := array(select screens.name from private.screens where workspace_id = workspace);
  spare_name text := (
    select 'Screen ' || min(number) from generate_series(1, 51) as number
    where 'Screen ' || number <> all (taken)
  );
  latest jsonb := (
    select jsonb_build_array(jsonb_build_object('board', id, 'seconds', 30)) from private.boards
    where workspace_id = workspace and deleted_at is null order by edited_at desc limit 1 for share
  );
  screen private.screens;
begin
  -- The list of screens follows each one's stream, and a socket has room for 100 channels.
  if cardinality(taken) >= 50 then
    perform private.refuse(422, 'A workspace can have at most 50 screens. Revoke one first.');
  end if;

  insert into private.screens (
    workspace_id, user_id, secret_hash, name, playlist, time_zone, week_start, calendar
  )
  select
    id, offer.user_id, offer.secret_hash,
    private.checked_name(coalesce(nullif(btrim(add_screen.name), ''), spare_name), 'screen'),
    coalesce(latest, '[]'), time_zone, week_start, private.calendar_of(id)
  from private.workspaces where id = workspace
  returning * into screen;
  insert into private.streams (id, workspace_id) values (screen.id, workspace);
  perform private.regrant(screen);
  perform private.list_screen(screen);
  return screen;
end $$;

-- Deleted boards are left out, and return to their places if they are restored.
create or replace view public.screens with (security_invoker) as
select
  id, workspace_id, paired_at, name,
  (
    select coalesce(jsonb_agg(entry order by place), '[]')
    from jsonb_array_elements(playlist) with ordinality as entries (entry, place)
    where private.is_live_board((entry ->> 'board')::uuid)
  ) as playlist,
  view, theme, time_zone, week_start,
  case when private.is_live_board(featured_board_id) then featured_board_id end as featured_board_id,
  featured_until, announcement, announcement_until, identify_until, reloads,
  seen_at, shown_board_id, is_paused, width, height,
  private.has_runner() as is_sent_results, calendar
from private.screens;

create or replace function private.pass_calendar_to_screens()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  update private.screens
  set time_zone = new.time_zone, week_start = new.week_start, calendar = private.calendar_of(new.id)
  where workspace_id = new.id;
  perform private.publish_screen(id) from private.screens where workspace_id = new.id;
  return null;
end $$;

create or replace trigger pass_calendar_to_screens after update on private.workspaces
for each row when (
  (old.time_zone, old.week_start, old.fiscal_year_start, old.working_days, old.holidays)
  <> (new.time_zone, new.week_start, new.fiscal_year_start, new.working_days, new.holidays)
)
execute function private.pass_calendar_to_screens();

-- How a workspace divides time, as the client's `Calendar`.
create or replace function private.calendar_of(workspace uuid) returns jsonb language sql stable set search_path = ''
return (
  select jsonb_build_object(
    'timeZone', time_zone, 'weekStart', week_start,
    'fiscalYearStart', fiscal_year_start, 'workingDays', working_days, 'holidays', holidays
  )
  from private.workspaces where id = workspace
);

-- Changes only what is given. Holidays are added and removed, so that two people's changes both count.
create function public.update_calendar(
  workspace uuid,
  fiscal_year_start integer default null,
  working_days integer[] default null,
  add_holidays date[] default '{}',
  remove_holidays date[] default '{}',
  mutation uuid default null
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

  update private.workspaces as kept set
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
  fiscal_year_start, working_days, holidays
from private.workspaces;

grant execute on function public.update_calendar to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
