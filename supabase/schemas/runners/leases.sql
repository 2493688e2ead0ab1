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

create function private.lease_length() returns interval language sql immutable set search_path = ''
return interval '15 seconds';

-- Whether this installation has ever had a runner. It stays so through an outage.
create function private.has_runner() returns boolean language sql stable security definer set search_path = ''
return (select has_runner from private.settings);
grant execute on function private.has_runner to authenticated;

-- Null while some runner is checking in.
create function private.runners_away_since() returns timestamptz language sql stable set search_path = ''
return (
  select case when coalesce(max(seen_at), '-infinity') < now() - private.lease_length()
    then coalesce(max(seen_at), pg_postmaster_start_time()) end
  from private.runners
);

-- For what someone would otherwise wait for in vain.
create function private.require_runner(feature text) returns void language plpgsql stable set search_path = '' as $$
begin
  if not private.has_runner() then
    perform private.refuse(409, format('%s need a runner, and this installation has none. Start `tallywall runner`.', feature));
  elsif private.runners_away_since() is not null then
    perform private.refuse(409, format('%s need the runner, which is not running.', feature));
  end if;
end $$;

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
    union all select workspace_id, 'alerts', jobs from private.alert_jobs()
    union all select workspace_id, 'messages', jobs from private.message_jobs()
    union all select workspace_id, 'pulls', jobs from private.pull_jobs()
    union all select workspace_id, 'previews', jobs from private.preview_jobs()
    union all select workspace_id, 'recordings', jobs from private.recording_jobs()
    union all select workspace_id, 'digests', jobs from private.digest_jobs()
    union all select workspace_id, 'snapshots', jobs from private.snapshot_jobs()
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

grant execute on function public.claim_work, public.release_lease, public.stop_runner to service_role;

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
