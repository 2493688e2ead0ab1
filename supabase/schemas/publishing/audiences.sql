-- An audience is whoever sees some boards under one view without holding their rows: a screen, a
-- share link, or a board's members until their rows have loaded. Each has a stream of its own.
create table private.audiences (
  id uuid primary key references private.streams on delete cascade,
  workspace_id uuid not null references private.workspaces on delete cascade,
  kind text not null check (kind in ('members', 'screen', 'share')),
  -- The board, screen or share link.
  subject_id uuid not null unique,
  board_ids uuid[] not null default '{}',
  -- Set if it sees only one widget.
  widget_id uuid,
  -- Narrows each board's default view.
  view jsonb not null default '{}',
  -- Raised whenever its boards, its view or the workspace's calendar change.
  version integer not null default 1,
  changed_at timestamptz not null default now(),
  -- Someone has it open. Each of their reads pushes the end on.
  watched_since timestamptz not null default now(),
  watched_until timestamptz not null default '-infinity',
  used_at timestamptz
);
create index audiences_workspace_id_idx on private.audiences (workspace_id);
create index audiences_used_at_idx on private.audiences (used_at);
alter table private.audiences enable row level security;

create function private.add_audience(workspace uuid, kind text, subject uuid, boards uuid[])
returns uuid language plpgsql set search_path = '' as $$
declare
  audience uuid := gen_random_uuid();
begin
  insert into private.streams (id, workspace_id) values (audience, workspace);
  insert into private.audiences (id, workspace_id, kind, subject_id, board_ids, used_at)
  values (audience, workspace, kind, subject, boards, now());
  perform private.wake_runners();
  return audience;
end $$;

create function private.audience_of(subject uuid) returns private.audiences
language sql stable set search_path = '' as $$
  select * from private.audiences where subject_id = subject
$$;

-- An audience's lock is its stream's.
create function private.lock_audience(audience uuid) returns private.audiences
language plpgsql set search_path = '' as $$
declare
  locked private.audiences;
begin
  perform from private.streams where id = audience for no key update;
  select * into locked from private.audiences where id = audience;
  return locked;
end $$;

-- Results of the boards that it loses go at once, whether or not a runner is there.
create function private.aim_audience(subject uuid, boards uuid[], new_view jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  audience private.audiences := private.audience_of(subject);
begin
  if (audience.board_ids, audience.view) = (boards, new_view) then
    return;
  end if;
  perform private.lock_audience(audience.id);
  update private.audiences set board_ids = boards, view = new_view, version = version + 1, changed_at = now()
  where id = audience.id;
  delete from private.published_boards where audience_id = audience.id and board_id <> all (boards);
  perform private.wake_runners();
end $$;

create function private.add_members_audience()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.add_audience(new.workspace_id, 'members', new.id, array[new.id]);
  return null;
end $$;

create trigger add_members_audience after insert on private.boards
for each row execute function private.add_members_audience();

create function private.drop_audience()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  delete from private.streams where id = (private.audience_of(old.id)).id;
  return null;
end $$;

create trigger drop_audience after delete on private.boards
for each row execute function private.drop_audience();

create function private.pass_calendar_to_audiences()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  update private.audiences set version = version + 1, changed_at = now() where workspace_id = new.id;
  perform private.wake_runners();
  return null;
end $$;

create trigger pass_calendar_to_audiences after update on private.workspaces
for each row when (
  (old.time_zone, old.week_start, old.fiscal_year_start, old.working_days, old.holidays, old.locale)
  is distinct from (new.time_zone, new.week_start, new.fiscal_year_start, new.working_days, new.holidays, new.locale)
)
execute function private.pass_calendar_to_audiences();

-- Viewers read at least every 30 seconds, and only about every other read writes.
create function private.note_watching(audience private.audiences)
returns void language plpgsql set search_path = '' as $$
declare
  is_new constant boolean := audience.watched_until < now();
begin
  if audience.watched_until > now() + interval '1 minute' then
    return;
  end if;
  update private.audiences set
    watched_since = case when is_new then now() else watched_since end,
    watched_until = now() + interval '2 minutes',
    used_at = now()
  where id = audience.id and watched_until = audience.watched_until;
  if found and is_new then
    perform private.wake_runners();
  end if;
end $$;

-- Whether results may be published to it.
create function private.is_served(audience private.audiences)
returns boolean language sql stable set search_path = '' as $$
  select audience.kind <> 'share' or exists (
    select from private.shares
    where id = audience.subject_id and private.why_closed(shares) is null and not (
      is_frozen and exists (select from private.published_boards where audience_id = audience.id)
    )
  )
$$;

-- One that nobody is watching is kept up only while its data moves, and only if it has been used in
-- the last two weeks, so that it opens with current numbers.
create function private.is_wanted(audience private.audiences)
returns boolean language sql stable set search_path = '' as $$
  select exists (
    select from private.boards
    left join private.published_boards as published on audience_id = audience.id and board_id = boards.id
    where boards.id = any (audience.board_ids) and deleted_at is null and (
      audience.watched_until > now()
      or published.version is distinct from audience.version
      or published.moved_at > now() - interval '10 minutes'
      or private.outdated_since(published) is not null
    )
  )
$$;

create function private.audience_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_agg(jsonb_build_object(
    'id', id, 'kind', kind, 'version', version, 'boards', board_ids, 'widget', widget_id, 'view', view,
    'isWatched', watched_until > now(),
    'isFrozen', exists (select from private.shares where id = subject_id and is_frozen)
  ))
  from private.audiences
  where used_at > now() - interval '14 days' and private.is_served(audiences) and private.is_wanted(audiences)
  group by workspace_id
$$;
