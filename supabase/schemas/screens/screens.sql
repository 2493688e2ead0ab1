-- A screen is an anonymous user bound to a playlist. Its own stream carries its row: settings,
-- commands and status. Commands are state, so a screen that missed a message loses nothing.
create table private.screens (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  user_id uuid unique references auth.users on delete set null,
  -- With its secret, a screen that has lost its login takes its place again.
  secret_hash text not null unique,
  paired_at timestamptz not null default now(),

  name text not null,
  -- [{"board": id, "seconds": n}, …]
  playlist jsonb not null default '[]',
  -- Narrows every board on this screen.
  view jsonb not null default '{}',
  theme text not null default 'dark',
  -- Copies of the workspace's, which a screen cannot read.
  time_zone text not null,
  week_start integer not null,

  -- Shown instead of the playlist: until the given time, or else until someone ends it.
  featured_board_id uuid,
  featured_until timestamptz,
  announcement text,
  announcement_until timestamptz,
  identify_until timestamptz,
  reloads integer not null default 0,

  seen_at timestamptz not null default now(),
  shown_board_id uuid,
  is_paused boolean not null default false,
  width integer,
  height integer,
  paired_by uuid default auth.uid(),
  -- All of the workspace's calendar. Older pages read `time_zone` and `week_start`.
  calendar jsonb not null default '{}',
  -- From an alert: {title, text, isCelebration, until}.
  notice jsonb,
  -- See presenting.sql.
  presentation jsonb
);
create index screens_workspace_id_idx on private.screens (workspace_id);

alter table private.screens enable row level security;
create policy "A stream's readers see its screen" on private.screens
for select to authenticated using (exists (select from private.streams where streams.id = screens.id));

-- A screen cannot read its boards, but must know which are still there.
create function private.is_live_board(board uuid) returns boolean language sql stable security definer set search_path = ''
return exists (select from private.boards where id = board and deleted_at is null);
grant execute on function private.is_live_board to authenticated;

-- Deleted boards are left out, and return to their places if they are restored.
create view public.screens with (security_invoker) as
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
  private.has_runner() as is_sent_results, calendar, notice, presentation
from private.screens;

grant select on private.screens, public.screens to authenticated;

create function private.publish_screen(screen uuid, mutation uuid default null)
returns jsonb language sql volatile set search_path = ''
return private.announce(screen, private.entities('screens', screen), mutation);

-- The workspace's stream says only which screens there are, so that their status costs no
-- messages to people who are not looking at it.
create view public.paired_screens with (security_invoker) as
select id, workspace_id, paired_at from private.screens;

grant select on public.paired_screens to authenticated;

create function private.list_screen(screen private.screens)
returns jsonb language sql volatile set search_path = '' as $$
  select private.announce(screen.workspace_id, private.entities('paired_screens', screen.id));
$$;

create function private.pass_calendar_to_screens()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  update private.screens
  set time_zone = new.time_zone, week_start = new.week_start, calendar = private.calendar_of(new.id)
  where workspace_id = new.id;
  perform private.publish_screen(id) from private.screens where workspace_id = new.id;
  return null;
end $$;

create trigger pass_calendar_to_screens after update on private.workspaces
for each row when (
  (old.time_zone, old.week_start, old.fiscal_year_start, old.working_days, old.holidays, old.locale)
  is distinct from (new.time_zone, new.week_start, new.fiscal_year_start, new.working_days, new.holidays, new.locale)
)
execute function private.pass_calendar_to_screens();

-- In milliseconds. Commands end by this clock, whatever a television believes the time to be.
create function public.read_clock() returns bigint language sql volatile set search_path = ''
return extract(epoch from clock_timestamp()) * 1000;
grant execute on function public.read_clock to authenticated;
