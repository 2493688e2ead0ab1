-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
alter table private.settings
  add has_runner boolean not null default false,
  add visitor_rate integer not null default 100 check (visitor_rate > 0);
alter table private.workspaces add allows_sharing boolean not null default true;
-- End of the part by hand.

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

alter table private.audiences enable row level security;

-- What a runner has worked out for an audience. The database never looks inside `head` or `content`.
-- Only the present results are kept, with no log: a viewer who has missed a change gets them all,
-- and so can never be sent something that is no longer shown.
create table private.published_boards (
  audience_id uuid references private.audiences on delete cascade,
  board_id uuid references private.boards on delete cascade,
  head jsonb not null,
  -- What they rest on: the audience's version, each stream's number by its id, and the clock.
  version integer not null,
  positions jsonb not null,
  holds_until timestamptz,
  published_at timestamptz not null default now(),
  -- When `positions` last changed.
  moved_at timestamptz not null default now(),
  primary key (audience_id, board_id)
);

alter table private.published_boards enable row level security;

create table private.published_widgets (
  audience_id uuid,
  board_id uuid,
  id uuid,
  content jsonb not null,
  -- For a link, whose visitors cannot read Storage: the image as a data URL.
  picture text,
  primary key (audience_id, board_id, id),
  foreign key (audience_id, board_id) references private.published_boards on delete cascade
);

alter table private.published_widgets enable row level security;

-- A runner does the work that needs no browser. Runners never talk to each other: each checks in
-- every few seconds, and holds a lease on each workspace that it works for. Neither table is
-- logged, so an idle installation writes nothing that lasts, and a crash only hands work out anew.
create unlogged table private.runners (
  id uuid primary key,
  has_room boolean not null,
  seen_at timestamptz not null
);

alter table private.runners enable row level security;

create unlogged table private.leases (
  workspace_id uuid primary key references private.workspaces on delete cascade,
  -- New with each holder, so that it fences off the last.
  id uuid not null unique default gen_random_uuid(),
  -- Null for a workspace that was given up, which then rests until `ends_at`.
  runner_id uuid,
  problem text,
  ends_at timestamptz not null
);

alter table private.leases enable row level security;

-- A link that shows a board's results to anyone who has it. Its view never changes, so that nobody
-- can widen what an address already handed out gives away.
create table private.shares (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  board_id uuid not null,
  -- Set for a link to one widget.
  widget_id uuid,
  token text not null unique default private.new_secret(),
  -- The title of the visitor's page, which is not told the board's own name.
  name text not null,
  view jsonb not null,
  -- Its results are published once, and then kept as a record.
  is_frozen boolean not null,
  -- Only such a link may be shown in another site's frame.
  is_embed boolean not null,
  expires_at timestamptz,
  created_by uuid references private.profiles on delete set null,
  creator_name text not null,
  created_at timestamptz not null default now(),
  used_at timestamptz,
  -- The row is kept for a time, so that its visitors are not taken for guessers.
  revoked_at timestamptz,
  foreign key (workspace_id, board_id) references private.boards (workspace_id, id) on delete cascade
);

alter table private.shares enable row level security;

-- Rate limits by address. Each request pushes a time on by its cost.
create unlogged table private.visitor_allowances (
  address text primary key,
  busy_until timestamptz not null default '-infinity',
  guessing_until timestamptz not null default '-infinity'
);

alter table private.visitor_allowances enable row level security;

-- Run it every minute, and again at once while it answers {"more": true}. The caller removes
-- "files" through the Storage API, which is the only way that Supabase allows. A chore that fails or
-- runs out of time is undone and named in "failures", and the others' work stands.
create or replace function public.maintain()
returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  chores constant regproc[] := '{
    private.clear_stopped_imports,
    private.clear_import_matches,
    private.clear_dropped_datasets,
    private.prune_generations,
    private.prune_import_history,
    private.prune_changes,
    private.prune_mutations,
    private.prune_invitations,
    private.prune_shares,
    private.forget_runners,
    private.clear_abandoned_uploads,
    private.purge_deleted_boards,
    private.apply_row_limits,
    private.expire_records,
    private.end_featured_boards,
    private.clear_unpaired_screens,
    private.list_updated_datasets,
    private.list_edited_boards,
    private.orphaned_objects
  }';
  chore regproc;
  has_more boolean;
  more boolean := false;
  files jsonb := '[]';
  failures text[] := '{}';
begin
  delete from private.slow_chores where rests_until < now();
  foreach chore in array chores loop
    continue when exists (select from private.slow_chores where name = chore::text);
    begin
      if chore = 'private.orphaned_objects'::regproc then
        files := private.orphaned_objects();
      else
        execute format('select %s()', chore) into has_more;
        more := more or has_more;
      end if;
    exception
      -- The timeout strikes only once, so the chores that are left wait for a call with a new one.
      when query_canceled then
        failures := failures || format('%s: %s', chore, sqlerrm);
        insert into private.slow_chores (name, rests_until)
        values (chore::text, clock_timestamp() + interval '45 seconds') on conflict do nothing;
        more := true;
        exit;
      when others then
        failures := failures || format('%s: %s', chore, sqlerrm);
    end;
  end loop;
  return jsonb_build_object('more', more, 'files', files, 'failures', failures);
end $$;

create index audiences_workspace_id_idx on private.audiences (workspace_id);

create index audiences_used_at_idx on private.audiences (used_at);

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

-- How a workspace divides time, as the client's `Calendar`.
create function private.calendar_of(workspace uuid) returns jsonb language sql stable set search_path = ''
return (
  select jsonb_build_object('timeZone', time_zone, 'weekStart', week_start)
  from private.workspaces where id = workspace
);

create function private.pass_calendar_to_audiences()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  update private.audiences set version = version + 1, changed_at = now() where workspace_id = new.id;
  perform private.wake_runners();
  return null;
end $$;

create trigger pass_calendar_to_audiences after update on private.workspaces
for each row when ((old.time_zone, old.week_start) <> (new.time_zone, new.week_start))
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

-- What a visitor is told in place of the board; null while the link works.
create function private.why_closed(share private.shares) returns text language sql stable set search_path = '' as $$
  select case
    when share.expires_at <= now() and share.revoked_at is null then 'This link has expired.'
    when share.revoked_at is not null
      or not (select allows_sharing from private.workspaces where id = share.workspace_id)
      or (select deleted_at from private.boards where id = share.board_id) is not null
      then 'This link has been turned off.'
  end
$$;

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

-- When the first change was made that some results lack, if any was.
create function private.outdated_since(published private.published_boards)
returns timestamptz language sql stable set search_path = '' as $$
  select min(coalesce(missed.logged_at, published.published_at))
  from jsonb_each_text(published.positions) as held (stream, seq)
  left join private.streams on streams.id = held.stream::uuid
  left join private.changes as missed on missed.stream_id = streams.id and missed.seq = held.seq::bigint + 1
  where streams.seq is distinct from held.seq::bigint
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

create index published_boards_board_id_idx on private.published_boards (board_id);

-- Since when each board's results have been out of date, whatever the cause; null if they are not.
create function private.boards_behind(audience private.audiences)
returns table (board_id uuid, since timestamptz) language sql stable set search_path = '' as $$
  select boards.id, least(
    case when published.version is distinct from audience.version then audience.changed_at end,
    case when published.holds_until <= now() then published.holds_until end,
    private.outdated_since(published)
  )
  from private.boards
  left join private.published_boards as published on audience_id = audience.id and board_id = boards.id
  where boards.id = any (audience.board_ids) and deleted_at is null
$$;

-- Under a feed, results are always a moment behind, which is not news.
create function private.publishing_grace() returns interval language sql immutable set search_path = ''
return interval '10 seconds';

create function private.lease_length() returns interval language sql immutable set search_path = ''
return interval '15 seconds';

-- Null while some runner is checking in.
create function private.runners_away_since() returns timestamptz language sql stable set search_path = ''
return (
  select case when coalesce(max(seen_at), '-infinity') < now() - private.lease_length()
    then coalesce(max(seen_at), pg_postmaster_start_time()) end
  from private.runners
);

-- {board: time} for the boards that a viewer should be warned of.
create function private.stale_boards(audience private.audiences)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_strip_nulls(coalesce(jsonb_object_agg(board_id, case
    when audience.kind = 'members' then since
    else least(case when since < now() - private.publishing_grace() then since end, private.runners_away_since())
  end), '{}'))
  from private.boards_behind(audience)
$$;

-- Stores one board's results, and returns what viewers need to follow: {head, widgets}, either left
-- out if unchanged. Returns null if it is turned down.
create function private.store_results(audience private.audiences, results jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  board constant uuid := results ->> 'board';
  is_whole constant boolean := results -> 'isWhole' = 'true';
  widgets constant jsonb := results -> 'widgets';
  earlier private.published_boards;
begin
  select * into earlier from private.published_boards where audience_id = audience.id and board_id = board;
  if not (found or is_whole) or board <> all (audience.board_ids)
    or (results ->> 'version')::integer <> audience.version
    or not exists (select from private.boards where id = board and workspace_id = audience.workspace_id)
    or exists (
      select from jsonb_each_text(results -> 'positions') as held (stream, seq)
      left join private.streams on streams.id = held.stream::uuid
      where streams.workspace_id is distinct from audience.workspace_id
        -- No viewer goes back in time.
        or held.seq::bigint < (earlier.positions ->> held.stream)::bigint
    )
  then
    return null;
  end if;

  insert into private.published_boards as kept (audience_id, board_id, head, version, positions, holds_until)
  values (
    audience.id, board, coalesce(results -> 'head', earlier.head), audience.version, results -> 'positions',
    to_timestamp((results ->> 'holdsUntil')::float8 / 1000)
  )
  on conflict (audience_id, board_id) do update set
    head = excluded.head, version = excluded.version, positions = excluded.positions,
    holds_until = excluded.holds_until, published_at = now(),
    moved_at = case when kept.positions = excluded.positions then kept.moved_at else now() end;

  delete from private.published_widgets
  where audience_id = audience.id and board_id = board
    and case when widgets ? id::text then widgets -> id::text = 'null' else is_whole end;
  insert into private.published_widgets (audience_id, board_id, id, content, picture)
  select audience.id, board, key::uuid, value, results -> 'pictures' ->> key
  from jsonb_each(widgets) where value <> 'null'
  on conflict (audience_id, board_id, id) do update set content = excluded.content, picture = excluded.picture;

  return (select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(results)
    where key in ('head', 'widgets') and value <> '{}');
end $$;

-- Returns whether all of `boards` were taken.
create function private.publish_to(audience private.audiences, boards jsonb)
returns boolean language plpgsql set search_path = '' as $$
declare
  was_stale constant boolean := audience.kind <> 'members' and private.stale_boards(audience) <> '{}';
  is_all_taken boolean := true;
  changed jsonb := '{}';
  results jsonb;
  change jsonb;
begin
  for results in select jsonb_array_elements(boards) loop
    change := private.store_results(audience, results);
    if change is null then
      is_all_taken := false;
    elsif change <> '{}' then
      changed := changed || jsonb_build_object(results ->> 'board', change);
    end if;
  end loop;

  -- After whole results viewers are sent only the number, and read all that there is.
  if boards @> '[{"isWhole": true}]' then
    perform private.broadcast(private.advance(audience.id, 0), null, 0);
  elsif changed <> '{}' or was_stale then
    change := jsonb_build_object('boards', changed, 'stale', private.stale_boards(audience));
    perform private.broadcast(stream, change || jsonb_build_object('seq', seq), octet_length(change::text))
    from private.advance(audience.id, 0) as stream;
  end if;
  return is_all_taken;
end $$;

-- `results` is {audience: [{board, version, positions, holdsUntil, isWhole, head, widgets, pictures}]}.
-- Unless whole, it has only what changed, and null for a widget that is gone. Answers the audiences
-- that did not take all of theirs: their next results must be whole.
create function public.publish_results(lease uuid, results jsonb)
returns uuid[] language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  audience private.audiences;
  named uuid;
  refused uuid[] := '{}';
begin
  for named in select jsonb_object_keys(results)::uuid order by 1 loop
    audience := private.lock_audience(named);
    if audience.workspace_id is distinct from workspace or not private.is_served(audience) then
      refused := refused || named;
    elsif not private.publish_to(audience, results -> named::text) then
      refused := refused || named;
    end if;
  end loop;
  return refused;
end $$;

-- {board: {head, widgets}}. What has been deleted is left out, even while no runner can say so.
create function private.results_of(audience private.audiences, is_frozen boolean)
returns jsonb language sql stable set search_path = '' as $$
  select coalesce(jsonb_object_agg(boards.id, jsonb_build_object('head', head, 'widgets', (
    select coalesce(jsonb_object_agg(shown.id, content), '{}')
    from private.published_widgets as shown
    where shown.audience_id = audience.id and shown.board_id = boards.id and (
      is_frozen or exists (select from private.widgets where id = shown.id and deleted_at is null)
    )
  ))), '{}')
  from private.published_boards join private.boards on boards.id = board_id
  where audience_id = audience.id and deleted_at is null
$$;

-- As read_changes, with `now` and `stale`. A viewer who is not at the present number gets `whole`.
-- It is stable, so that all of it is of one moment.
create function private.read_results(audience private.audiences, after bigint, is_frozen boolean default false)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_build_object(
    'epoch', private.epoch(), 'seq', seq, 'topic', topic, 'changes', '[]'::jsonb,
    'now', round(extract(epoch from now()) * 1000),
    'stale', case when is_frozen then '{}' else private.stale_boards(audience) end
  ) || case when after = seq then '{}' else jsonb_build_object(
    'whole', jsonb_build_object('seq', seq, 'boards', private.results_of(audience, is_frozen))
  ) end
  from private.streams where id = audience.id
$$;

-- A board at its default view, for a member whose rows are still loading.
create function public.read_board_results(board uuid, after bigint default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  audience private.audiences := private.audience_of(board);
  page jsonb;
begin
  perform private.require_role(case when audience.kind = 'members' then audience.workspace_id end, 'viewer', 'board');
  page := private.read_results(audience, after);
  -- Current results need no runner.
  if page -> 'stale' <> '{}' then
    perform private.note_watching(audience);
  else
    update private.audiences set used_at = now()
    where id = audience.id and coalesce(used_at < now() - interval '1 day', true);
  end if;
  return page;
end $$;

create function public.read_screen_results(after bigint default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  audience private.audiences := private.audience_of(private.own_screen());
begin
  if audience.id is null then
    perform private.refuse(404, 'This screen is not paired.');
  end if;
  perform private.note_watching(audience);
  return private.read_results(audience, after);
end $$;

-- Whether this installation has ever had a runner. It stays so through an outage.
create function private.has_runner() returns boolean language sql stable security definer set search_path = ''
return (select has_runner from private.settings);

-- Saves runners the wait for their next check-in.
create function private.wake_runners() returns void language plpgsql set search_path = '' as $$
begin
  perform realtime.send('{}', 'wake', 'runners', true);
end $$;

-- What there is to do, by workspace. Each kind of job is a key of `work`.
create function private.pending_work() returns table (workspace_id uuid, work jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_object_agg(kind, jobs)
  from (
    select workspace_id, 'audiences' as kind, jobs from private.audience_jobs()
  ) as by_kind
  group by workspace_id
$$;

-- Whether a runner has no more leases than any other that has room.
create function private.is_least_busy(runner uuid) returns boolean language sql stable set search_path = ''
return (select count(*) from private.leases where runner_id = runner) <= all (
  select (select count(*) from private.leases where runner_id = runners.id)
  from private.runners where has_room and seen_at > now() - private.lease_length()
);

-- Renews the runner's leases that still have work, and gives it at most one more. Answers {now,
-- more, leases: [{id, workspace, calendar, …jobs by kind}]}; with `more`, ask again at once.
create function public.claim_work(runner uuid, has_room boolean default true)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  pending constant jsonb := (
    select coalesce(jsonb_object_agg(workspace_id, work), '{}') from private.pending_work()
  );
  claimed uuid;
begin
  insert into private.runners (id, has_room, seen_at) values (runner, claim_work.has_room, now())
  on conflict (id) do update set has_room = excluded.has_room, seen_at = excluded.seen_at;
  if not private.has_runner() then
    perform private.set_has_runner(true);
  end if;

  delete from private.leases where runner_id = runner and not pending ? workspace_id::text;
  update private.leases set ends_at = now() + private.lease_length() where runner_id = runner;

  if claim_work.has_room and private.is_least_busy(runner) then
    insert into private.leases as held (workspace_id, runner_id, ends_at)
    select id, runner, now() + private.lease_length()
    from private.workspaces
    where id in (select jsonb_object_keys(pending)::uuid)
      and not exists (select from private.leases where workspace_id = workspaces.id and ends_at > now())
    limit 1 for no key update skip locked
    on conflict (workspace_id) do update
    set id = excluded.id, runner_id = excluded.runner_id, ends_at = excluded.ends_at, problem = null
    where held.ends_at <= now()
    returning workspace_id into claimed;
  end if;

  return jsonb_build_object('now', public.read_clock(), 'more', claimed is not null, 'leases', (
    select coalesce(jsonb_agg(pending -> workspace_id::text || jsonb_build_object(
      'id', id, 'workspace', workspace_id, 'calendar', private.calendar_of(workspace_id)
    )), '[]')
    from private.leases where runner_id = runner
  ));
end $$;

-- With a problem, the workspace's members are told of it, and no runner tries again for a minute.
create function public.release_lease(lease uuid, problem text default null)
returns void language plpgsql security definer set search_path = '' as $$
begin
  update private.leases set
    id = default,
    runner_id = null,
    problem = left(release_lease.problem, 500),
    ends_at = now() + case when release_lease.problem is null then interval '0' else '1 minute' end
  where id = lease;
end $$;

-- For a runner that is stopping: the others take over at once.
create function public.stop_runner(runner uuid)
returns void language plpgsql security definer set search_path = '' as $$
begin
  update private.runners set has_room = false where id = runner;
  delete from private.leases where runner_id = runner;
  perform private.wake_runners();
end $$;

-- The workspace that a runner may write to. The lock keeps the lease its own until it commits.
create function private.hold_lease(lease uuid) returns uuid language plpgsql set search_path = '' as $$
declare
  workspace uuid;
begin
  select workspace_id into workspace from private.leases
  where id = lease and ends_at > clock_timestamp() for key share;
  if not found then
    perform private.refuse(409, 'This lease has run out.');
  end if;
  return workspace;
end $$;

-- The newest is kept, to say since when there has been none.
create function private.forget_runners() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.runners
  where seen_at < now() - interval '1 hour' and seen_at < (select max(seen_at) from private.runners);
  return false;
end $$;

-- How a runner reads. Its key passes row-level security, and what it reads is named by settings
-- that any editor can write, so each of these keeps it to the workspace of its lease.
create function private.require_leased(lease uuid, stream uuid)
returns void language plpgsql stable set search_path = '' as $$
begin
  if not exists (
    select from private.leases join private.streams using (workspace_id)
    where leases.id = lease and streams.id = stream
  ) then
    perform private.refuse(404, 'This was deleted, or is not of this lease''s workspace.');
  end if;
end $$;

create function public.read_leased_changes(lease uuid, stream uuid, after bigint default null)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, stream);
  return public.read_changes(stream, after);
end $$;

create function public.read_leased_records(
  lease uuid, dataset uuid, after bigint default 0, since bigint default null, spans jsonb default null
) returns json language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, dataset);
  return public.read_records(dataset, after, since, spans);
end $$;

create function public.hold_leased_records(lease uuid, dataset uuid, since bigint)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, dataset);
  perform private.renew_hold(dataset, since);
end $$;

-- The rows of a view that have the values in `slice`.
create function public.read_leased_view(lease uuid, view text, slice jsonb)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  found_rows jsonb;
begin
  if view <> all ('{boards, datasets, widgets}') then
    perform private.refuse(400, format('A runner has no use for "%s".', view));
  end if;
  execute format(
    'select coalesce(jsonb_agg(entity order by id), ''[]'') from public.%I as entity
     where workspace_id = (select workspace_id from private.leases where id = $1) %s',
    view, (select string_agg(format('and %I = %L', key, value), ' ') from jsonb_each_text(slice))
  ) into found_rows using lease;
  return found_rows;
end $$;

-- Answers {state, since, problem}. The state is "none" until a runner has first checked in, "away"
-- while none does, "behind" while something that is being watched is out of date, or "current".
create function private.runner_status(workspace uuid)
returns jsonb language plpgsql stable set search_path = '' as $$
declare
  away_since constant timestamptz := private.runners_away_since();
  behind_since timestamptz;
  problem text;
begin
  if not private.has_runner() then
    return '{"state": "none"}';
  elsif away_since is not null then
    return jsonb_build_object('state', 'away', 'since', away_since);
  end if;

  select min(since) into behind_since
  from private.audiences, private.boards_behind(audiences)
  where workspace_id = coalesce(workspace, workspace_id) and watched_until > now()
    and private.is_served(audiences)
    and greatest(since, watched_since) < now() - private.publishing_grace();
  select leases.problem into problem from private.leases
  where workspace_id = coalesce(workspace, workspace_id) and leases.problem is not null and ends_at > now();

  return jsonb_strip_nulls(jsonb_build_object(
    'state', case when behind_since is null and problem is null then 'current' else 'behind' end,
    'since', behind_since,
    'problem', problem
  ));
end $$;

create function public.read_runner_status(workspace uuid)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'viewer');
  return private.runner_status(workspace);
end $$;

-- The same for the whole installation.
create function public.read_runner_health() returns jsonb
language sql stable security definer set search_path = ''
return private.runner_status(null);

create or replace function private.needs_of(screen private.screens)
returns uuid[] language sql stable set search_path = '' as $$
  with shown as (
    select * from private.boards where id = any (private.boards_named_by(screen)) and deleted_at is null
  ), placed as (
    select * from private.widgets where board_id in (select id from shown) and deleted_at is null
  ), to_compute (id) as (
    select id from shown
    union select dataset_id from placed
    -- A filter means nothing without the columns of the dataset that it was made on.
    union select id from private.datasets
    where workspace_id = screen.workspace_id and exists (
      select from shown
      where jsonb_path_query_array(jsonb_build_array(screen.view, default_view), '$[*].filters[*].dataset')
        ? datasets.id::text
    )
  )
  select array_remove(array(
    select file_id from placed union select id from to_compute where not private.has_runner()
  ) || array[screen.id, (private.audience_of(screen.id)).id], null);
$$;

create or replace function private.regrant(screen private.screens)
returns void language plpgsql set search_path = '' as $$
begin
  perform private.set_grants(screen, private.needs_of(screen));
  perform private.aim_audience(screen.id, array_remove(private.boards_named_by(screen), null), screen.view);
end $$;

-- The first runner to check in calls this, and screens lose their rows. Nothing but an operator
-- calls it with false, so that an outage never widens what a screen can read.
create function private.set_has_runner(has boolean) returns void language plpgsql set search_path = '' as $$
begin
  update private.settings set has_runner = has where is_only_row;
  perform private.regrant(screen), private.publish_screen(screen.id)
  from private.screens as screen
  where id in (select id from private.screens order by id for no key update);
end $$;

create function private.add_screen_audience()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.add_audience(new.workspace_id, 'screen', new.id, '{}');
  return null;
end $$;

create trigger add_screen_audience after insert on private.screens
for each row execute function private.add_screen_audience();

create trigger drop_audience after delete on private.screens
for each row execute function private.drop_audience();

create or replace trigger regrant_for_board after update on private.boards
for each row when ((old.deleted_at, old.default_view) is distinct from (new.deleted_at, new.default_view))
execute function private.regrant_for_board();

-- A screen cannot read its boards, but must know which are still there.
create function private.is_live_board(board uuid) returns boolean language sql stable security definer set search_path = ''
return exists (select from private.boards where id = board and deleted_at is null);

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
  private.has_runner() as is_sent_results
from private.screens;

create index shares_board_idx on private.shares (workspace_id, board_id);

create trigger drop_audience after delete on private.shares
for each row execute function private.drop_audience();

create policy "Editors see their workspace's links" on private.shares
for select to authenticated using (private.role_in(workspace_id) >= 'editor');

create view public.shares with (security_invoker) as
select
  id, workspace_id, board_id, widget_id, token, name, view, is_frozen, is_embed, expires_at,
  created_by, creator_name, created_at, used_at
from private.shares
where revoked_at is null;

create function private.check_share(share private.shares) returns void language plpgsql set search_path = '' as $$
begin
  if not (select allows_sharing from private.workspaces where id = share.workspace_id) then
    perform private.refuse(403, 'An owner has turned sharing off in this workspace.');
  elsif not private.has_runner() then
    perform private.refuse(409, 'Links need a runner, and this installation has none. Start `tallywall runner`.');
  elsif share.is_frozen and private.runners_away_since() is not null then
    perform private.refuse(409, 'The runner is not running, so the board cannot be frozen as it is now.');
  elsif share.expires_at <= now() then
    perform private.refuse(422, 'The link would already have expired. Choose a later time.');
  elsif share.widget_id is not null and not exists (
    select from private.widgets where id = share.widget_id and board_id = share.board_id and deleted_at is null
  ) then
    perform private.refuse(409, 'That widget is no longer on this board.');
  elsif (
    select count(*) from private.shares
    where workspace_id = share.workspace_id and board_id = share.board_id and revoked_at is null
      and not is_frozen and coalesce(expires_at > now(), true)
  ) > 100 then
    perform private.refuse(422, 'A board can have at most 100 live links. Revoke one first.');
  end if;
end $$;

-- Makes the link that `share` describes, on a board whose lock the caller holds.
create function private.add_share(board private.boards, share private.shares)
returns private.shares language plpgsql set search_path = '' as $$
declare
  audience uuid;
begin
  insert into private.shares (
    workspace_id, board_id, widget_id, name, view, is_frozen, is_embed, expires_at, created_by, creator_name
  ) values (
    board.workspace_id, board.id, share.widget_id,
    private.checked_name(coalesce(nullif(btrim(share.name), ''), board.name), 'link'),
    private.checked_view(coalesce(share.view, '{}')), share.is_frozen is true, share.is_embed is true,
    share.expires_at, share.created_by, share.creator_name
  ) returning * into share;
  perform private.check_share(share);

  audience := private.add_audience(board.workspace_id, 'share', share.id, array[board.id]);
  update private.audiences set view = share.view, widget_id = share.widget_id where id = audience;
  perform private.note_watching(private.audience_of(share.id));
  return share;
end $$;

-- Answers {id, token}. `view` narrows the board's default view, and has the same shape.
create function public.create_share(
  board uuid,
  name text default null,
  view jsonb default '{}',
  expires_at timestamptz default null,
  frozen boolean default false,
  embed boolean default false,
  widget uuid default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.boards := private.edit_board(board);
  share private.shares;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  share.name := name;
  share.view := view;
  share.expires_at := expires_at;
  share.is_frozen := frozen;
  share.is_embed := embed;
  share.widget_id := widget;
  select id, profiles.name into share.created_by, share.creator_name from private.profiles where id = auth.uid();
  share := private.add_share(target, share);
  return private.answer(mutation, jsonb_build_object('id', share.id, 'token', share.token));
end $$;

-- Its stream goes, which has every open page ask again. Safe to repeat.
create function public.revoke_share(share uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role((select workspace_id from private.shares where id = share), 'editor', 'link');
  update private.shares set revoked_at = coalesce(revoked_at, now()) where id = share;
  delete from private.streams where id = (private.audience_of(share)).id;
  return jsonb_build_object('id', share);
end $$;

-- While it is off, no link works and none can be made. Turning it on brings them back.
create function public.allow_sharing(workspace uuid, allowed boolean, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'owner');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  update private.workspaces set allows_sharing = allowed is true where id = workspace;
  perform private.rotate_topic(id)
  from (select id from private.audiences where workspace_id = workspace and kind = 'share' order by id) as links;
  return private.announce(workspace, private.entities('workspaces', workspace), mutation);
end $$;

create function private.close_shares_of_board()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.rotate_topic(id)
  from (
    select id from private.audiences
    where workspace_id = new.workspace_id and kind = 'share' and new.id = any (board_ids) order by id
  ) as links;
  return null;
end $$;

create trigger close_shares_of_board after update of deleted_at on private.boards
for each row when (new.deleted_at is not null) execute function private.close_shares_of_board();

create function private.prune_shares() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.visitor_allowances where greatest(busy_until, guessing_until) < now();
  delete from private.shares where id in (
    select id from private.shares where least(revoked_at, expires_at) < now() - interval '90 days' limit 100
  );
  return found;
end $$;

-- Only the last hop of X-Forwarded-For is not the sender's to choose. Supabase is behind Cloudflare.
create function private.caller_address() returns text language sql stable set search_path = ''
return (
  select coalesce(headers ->> 'cf-connecting-ip', btrim(split_part(headers ->> 'x-forwarded-for', ',', -1)), '')
  from cast(nullif(current_setting('request.headers', true), '') as jsonb) as headers
);

-- The link with this token. An address gets `visitor_rate` requests a second after a burst of ten
-- seconds' worth, and one wrong token in 30 seconds after its first twenty.
create function private.visit(token text) returns private.shares language plpgsql set search_path = '' as $$
declare
  share private.shares;
  allowance private.visitor_allowances;
begin
  insert into private.visitor_allowances as spent (address) values (private.caller_address())
  on conflict (address) do update
  set busy_until = greatest(spent.busy_until, now()) + interval '1 second' / (select visitor_rate from private.settings)
  returning * into allowance;
  if allowance.busy_until > now() + interval '10 seconds' then
    perform private.refuse(429, 'Too many requests have come from your network. Trying again shortly.');
  elsif allowance.guessing_until > now() + interval '570 seconds' then
    perform private.refuse(429, 'Too many wrong links were tried from your network. Trying again shortly.');
  end if;

  select * into share from private.shares where shares.token = visit.token;
  if not found then
    update private.visitor_allowances set guessing_until = greatest(guessing_until, now()) + interval '30 seconds'
    where address = allowance.address;
  end if;
  return share;
end $$;

-- As private.read_results, with `link`; or {closed: why}. An error would undo the count of guesses.
create function public.read_share(token text, after bigint default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  share private.shares := private.visit(token);
  audience private.audiences := private.audience_of(share.id);
  closed text := private.why_closed(share);
begin
  if share.id is null then
    return '{"closed": "This link is not valid. Check that it was copied whole."}';
  elsif closed is not null then
    return jsonb_build_object('closed', closed);
  end if;

  update private.shares set used_at = now()
  where id = share.id and coalesce(used_at < now() - interval '1 minute', true);
  if private.is_served(audience) then
    perform private.note_watching(audience);
  end if;
  return private.read_results(audience, after, share.is_frozen) || jsonb_build_object('link', jsonb_build_object(
    'name', share.name,
    'is_embed', share.is_embed,
    'expires_at', share.expires_at,
    'frozen_at', (select published_at from private.published_boards where audience_id = audience.id and share.is_frozen)
  ));
end $$;

-- An image widget's picture as a data URL, or null.
create function public.read_shared_picture(token text, widget uuid)
returns text language plpgsql security definer set search_path = '' as $$
declare
  share private.shares := private.visit(token);
begin
  return (
    select picture from private.published_widgets
    where audience_id = (private.audience_of(share.id)).id and id = widget and private.why_closed(share) is null
      and (share.is_frozen or exists (
        select from private.widgets where id = widget and file_id is not null and deleted_at is null
      ))
  );
end $$;

-- The topic is random, and told only to those who have the token.
create function private.is_shared_topic(name text)
returns boolean language sql stable security definer set search_path = '' as $$
  select exists (
    select from private.streams
    join private.audiences using (id)
    join private.shares on shares.id = subject_id
    where topic = is_shared_topic.name and private.why_closed(shares) is null
  )
$$;

create policy "A link's visitors hear its results" on realtime.messages
for select to anon using (extension = 'broadcast' and private.is_shared_topic(realtime.topic()));

create or replace function private.after_restore() returns void language sql set search_path = ''
begin atomic
  update private.settings set epoch = gen_random_uuid() where is_only_row;
  delete from private.leases where true;
end;

-- Spends the stream's budget a quarter of a second at a time. The last message that fits says
-- so, and clients fetch whatever followed it.
create or replace function private.broadcast(stream private.streams, change jsonb, bytes integer)
returns void language plpgsql set search_path = '' as $$
declare
  allowance integer := (select message_budget / 4 from private.settings);
  message jsonb := jsonb_build_object('epoch', private.epoch(), 'seq', stream.seq);
begin
  if stream.window_messages > allowance then
    return;
  end if;
  if stream.window_messages = allowance then
    message := message || '{"more": true}';
  end if;
  -- Realtime drops a message of more than 256 KB.
  if change is not null and bytes <= 200000 then
    message := message || jsonb_build_object('change', change);
  end if;
  perform realtime.send(message, 'change', stream.topic, true);
end $$;

-- Takes the stream's next number. The row lock keeps changes in order.
create function private.advance(stream_id uuid, bytes integer)
returns private.streams language plpgsql set search_path = '' as $$
declare
  moment timestamptz := clock_timestamp();
  stream private.streams;
begin
  update private.streams set
    seq = seq + 1,
    bytes_logged = bytes_logged + bytes,
    window_messages = case when moment < window_ends_at then window_messages + 1 else 1 end,
    window_ends_at = case
      when moment < window_ends_at then window_ends_at
      else moment + interval '250 milliseconds'
    end
  where id = advance.stream_id
  returning * into stream;
  return stream;
end $$;

-- Logs and broadcasts a change, and returns its number.
create or replace function private.publish(stream_id uuid, change jsonb, mutation uuid default null)
returns bigint language plpgsql set search_path = '' as $$
declare
  bytes integer := octet_length(change::text) + 200;
  stream private.streams := private.advance(stream_id, bytes);
begin
  -- The stream is being deleted together with its subject.
  if stream.id is null then
    return null;
  end if;

  change := change || jsonb_build_object('seq', stream.seq, 'actor', auth.uid(), 'mutation', mutation);
  insert into private.changes (stream_id, seq, change, bytes_logged)
  values (stream.id, stream.seq, change, stream.bytes_logged);
  perform private.broadcast(stream, change, bytes);
  return stream.seq;
end $$;

create or replace view public.workspaces with (security_invoker) as
select id, name, time_zone, week_start, created_at, allows_sharing from private.workspaces;

grant execute on function private.has_runner to authenticated;
grant execute on function private.is_live_board to authenticated;
grant execute on function private.is_shared_topic to anon;
grant execute on function public.allow_sharing to authenticated;
grant execute on function public.claim_work to service_role;
grant execute on function public.create_share to authenticated;
grant execute on function public.hold_leased_records to service_role;
grant execute on function public.publish_results to service_role;
grant execute on function public.read_board_results to authenticated;
grant execute on function public.read_leased_changes to service_role;
grant execute on function public.read_leased_records to service_role;
grant execute on function public.read_leased_view to service_role;
grant execute on function public.read_runner_health to service_role;
grant execute on function public.read_runner_status to authenticated;
grant execute on function public.read_screen_results to authenticated;
grant execute on function public.read_share to anon;
grant execute on function public.read_share to authenticated;
grant execute on function public.read_shared_picture to anon;
grant execute on function public.read_shared_picture to authenticated;
grant execute on function public.release_lease to service_role;
grant execute on function public.revoke_share to authenticated;
grant execute on function public.stop_runner to service_role;
grant select on private.shares to authenticated;
grant select on public.shares to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
select private.add_audience(workspace_id, 'members', id, array[id]) from private.boards;
select private.add_audience(workspace_id, 'screen', id, '{}') from private.screens;
-- So that the first runner loads only what is opened.
update private.audiences set used_at = null where true;
select private.regrant(screens) from private.screens;
-- End of the part by hand.
