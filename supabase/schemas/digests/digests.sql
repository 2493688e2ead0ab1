-- A board that is sent on a schedule, by the workspace's clocks.
create table private.digests (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null,
  board_id uuid not null,
  -- ISO weekdays, or else a day of the month. A month too short for it takes its last.
  days integer[] not null,
  day_of_month integer,
  time time not null,
  destinations uuid[] not null,
  created_at timestamptz not null default now(),
  due_at timestamptz not null,
  -- Someone has asked for one now.
  is_asked boolean not null default false,
  -- How many times it has been due or asked for.
  turn integer not null default 0,
  sent_at timestamptz,
  problem text,
  foreign key (workspace_id, board_id) references private.boards (workspace_id, id) on delete cascade
);
create index digests_workspace_id_board_id_idx on private.digests (workspace_id, board_id);

alter table private.digests enable row level security;
create policy "Members see their workspace's digests" on private.digests
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.digests with (security_invoker) as
select id, workspace_id, board_id, days, day_of_month, left(time::text, 5) as time, destinations, due_at, is_asked, sent_at, problem
from private.digests;

grant select on private.digests, public.digests to authenticated;

-- A time that clocks skip comes an hour later, and one that they repeat comes once.
create function private.next_digest_at(digest private.digests, after timestamptz)
returns timestamptz language sql stable set search_path = '' as $$
  select min((day + digest.time) at time zone time_zone)
  from private.workspaces, generate_series(0, 62) as step, cast((after at time zone time_zone)::date + step as date) as day
  where id = digest.workspace_id and (day + digest.time) at time zone time_zone > after and case
    when digest.day_of_month is null then extract(isodow from day) = any (digest.days)
    else extract(day from day) = digest.day_of_month or extract(day from day + 1) = 1 and extract(day from day) < digest.day_of_month
  end
$$;

create function private.reschedule()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  update private.digests set due_at = private.next_digest_at(digests, now()) where workspace_id = new.id and due_at > now();
  update private.trackers set due_at = private.period_end(every, private.calendar_of(new.id), now())
  where workspace_id = new.id and due_at > now();
  return null;
end $$;

create trigger reschedule after update on private.workspaces
for each row when ((old.time_zone, old.week_start) <> (new.time_zone, new.week_start))
execute function private.reschedule();

create function private.patched_digest(digest private.digests, patch jsonb)
returns private.digests language plpgsql set search_path = '' as $$
begin
  if patch ->> 'time' !~ '^([01]?\d|2[0-3]):[0-5]\d$' then
    perform private.refuse(422, 'A digest needs a time of day, such as 08:00.');
  elsif jsonb_typeof(patch -> 'days') <> 'array' or not '[1, 2, 3, 4, 5, 6, 7]' @> (patch -> 'days')
    or patch ->> 'day_of_month' !~ '^([1-9]|[12]\d|3[01])$'
  then
    perform private.refuse(422, '"days" lists weekdays from 1 (Monday) to 7, and "day_of_month" is from 1 to 31.');
  end if;
  digest.time := coalesce((patch ->> 'time')::time, digest.time, '08:00');
  digest.day_of_month := case when patch ? 'day_of_month' then (patch ->> 'day_of_month')::integer else digest.day_of_month end;
  digest.days := case
    when patch ? 'days' then array(select distinct jsonb_array_elements(patch -> 'days')::integer order by 1)
    else coalesce(digest.days, '{1}')
  end;
  if digest.days = '{}' and digest.day_of_month is null then
    perform private.refuse(422, 'Choose at least one day.');
  end if;

  if patch ? 'destinations' or digest.destinations is null then
    digest.destinations := private.checked_destinations(digest.workspace_id, patch -> 'destinations', digest.destinations);
    if digest.destinations = '{}' then
      perform private.refuse(422, 'Choose who gets the digest.');
    end if;
    perform private.refuse(422, 'A digest goes to members'' email, to a chat or to a webhook.')
    from private.destinations
    where id = any (digest.destinations) and (kind in ('inbox', 'wall') or kind = 'email' and user_id is null);
  end if;
  return digest;
end $$;

-- `digest` is {days, day_of_month, time, destinations}. With an id, it changes the fields that are given.
create function public.save_digest(board uuid, digest jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.edit_board(board);
  saved private.digests;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if digest ->> 'id' is not null then
    select * into saved from private.digests where board_id = board and id::text = lower(digest ->> 'id') for no key update;
    if not found then
      perform private.refuse(409, 'That digest has been deleted.');
    end if;
  elsif (select count(*) from private.digests where workspace_id = target.workspace_id and board_id = board) >= 20 then
    perform private.refuse(413, 'A board can have at most 20 digests.');
  end if;
  saved.workspace_id := target.workspace_id;
  saved := private.patched_digest(saved, digest);

  insert into private.digests (id, workspace_id, board_id, days, day_of_month, time, destinations, due_at)
  values (
    coalesce(saved.id, gen_random_uuid()), saved.workspace_id, board, saved.days, saved.day_of_month, saved.time,
    saved.destinations, private.next_digest_at(saved, now())
  ) on conflict (id) do update set
    days = excluded.days, day_of_month = excluded.day_of_month, time = excluded.time,
    destinations = excluded.destinations, due_at = excluded.due_at
  returning id into saved.id;
  return private.answer(mutation, jsonb_build_object('id', saved.id));
end $$;

create function private.workspace_of_digest(digest uuid, needed private.role)
returns uuid language plpgsql set search_path = '' as $$
declare
  workspace constant uuid := (select workspace_id from private.digests where id = digest);
begin
  perform private.require_role(workspace, needed, 'digest');
  return workspace;
end $$;

create function public.delete_digest(digest uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.workspace_of_digest(digest, 'editor');
  delete from private.digests where id = digest;
  return private.answer(mutation, jsonb_build_object('id', digest));
end $$;

-- Any member starts or stops their own copy.
create function public.subscribe_to_digest(digest uuid, subscribed boolean)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.workspace_of_digest(digest, 'viewer');
  own constant uuid :=
    (select id from private.destinations where workspace_id = workspace and user_id = auth.uid() and kind = 'email');
begin
  update private.digests set destinations = array_remove(destinations, own) || case when subscribed then array[own] end
  where id = digest;
  delete from private.outgoing_messages
  where subscribed is not true and destination_id = own and content #>> '{data, digest}' = digest::text;
  return jsonb_build_object('id', digest);
end $$;

create function public.send_digest(digest uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.workspace_of_digest(digest, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.require_runner('Digests');
  update private.digests set is_asked = true where id = digest;
  perform private.wake_runners();
  return private.answer(mutation, jsonb_build_object('id', digest));
end $$;

grant execute on function public.save_digest, public.delete_digest, public.subscribe_to_digest, public.send_digest
to authenticated;

create function private.digest_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_agg(jsonb_build_object(
    'id', id, 'turn', turn, 'board', board_id,
    'dueAt', round(extract(epoch from case when is_asked then now() else due_at end) * 1000)
  ))
  from private.digests where (is_asked or due_at <= now()) and private.is_live_board(board_id) group by workspace_id
$$;

-- The path of a link to the board as it is now, or null while sharing is off.
create function private.frozen_path(digest private.digests, name text)
returns text language plpgsql set search_path = '' as $$
declare
  board private.boards;
  share private.shares;
begin
  select boards.* into board from private.boards join private.workspaces on workspaces.id = workspace_id
  where boards.id = digest.board_id and allows_sharing for no key update of boards;
  if not found then
    return null;
  end if;
  share.name := left(name, 200);
  share.is_frozen := true;
  share.expires_at := now() + interval '35 days';
  share.creator_name := 'A digest';
  return '/share/' || (private.add_share(board, share)).token;
end $$;

-- Takes one turn's `message`, or else the `problem` for which there is none. Safe to repeat.
create function public.record_digest(
  lease uuid, digest uuid, turn integer, message jsonb default null, problem text default null
) returns void language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  due private.digests;
begin
  update private.digests as kept set
    turn = kept.turn + 1, is_asked = false, problem = left(record_digest.problem, 500),
    due_at = private.next_digest_at(kept, now())
  where id = digest and workspace_id = workspace and kept.turn = record_digest.turn
  returning * into due;
  if found and message is not null and exists (select from private.destinations where id = any (due.destinations)) then
    update private.digests set sent_at = now() where id = digest;
    perform private.post(workspace, due.destinations, message || jsonb_strip_nulls(
      jsonb_build_object('path', private.frozen_path(due, message ->> 'title'))
    ));
  end if;
end $$;
grant execute on function public.record_digest to service_role;
