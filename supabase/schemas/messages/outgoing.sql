-- Messages that a runner has yet to deliver. Each destination gets its own in order, and each
-- keeps its id through every try.
create table private.outgoing_messages (
  id uuid primary key default gen_random_uuid(),
  number bigint generated always as identity,
  workspace_id uuid not null,
  destination_id uuid not null references private.destinations on delete cascade,
  content jsonb not null,
  -- Tried once, ahead of the rest.
  is_test boolean not null,
  created_at timestamptz not null default now(),
  attempts integer not null default 0,
  due_at timestamptz not null default now()
);
create index outgoing_messages_destination_id_idx on private.outgoing_messages (destination_id, number);
alter table private.outgoing_messages enable row level security;

create function private.show_on_wall(wall private.destinations, message jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  is_celebration constant boolean := message @> '{"isCelebration": true}';
  screen uuid;
begin
  for screen in
    select id from private.screens where workspace_id = wall.workspace_id and id = coalesce(wall.screen_id, id) order by id
  loop
    update private.screens set notice = jsonb_build_object(
      'title', left(message ->> 'title', 120), 'text', left(message #>> '{lines, 0}', 200), 'isCelebration', is_celebration,
      'until', now() + case when message ->> 'type' = 'alert.fired' and not is_celebration then interval '2 minutes' else '15 seconds' end
    ) where id = screen;
    perform private.publish_screen(screen);
  end loop;
end $$;

-- An inbox and a wall get a message at once, and the others by way of a runner. Returns the
-- destinations whose rows changed, for the caller to announce.
create function private.post(workspace uuid, destinations uuid[], message jsonb)
returns uuid[] language plpgsql set search_path = '' as $$
declare
  is_test constant boolean := message ->> 'type' = 'test';
  destination private.destinations;
  changed uuid[] := '{}';
begin
  for destination in
    select * from private.destinations
    where workspace_id = workspace and id = any (post.destinations) and (is_test or not is_disabled) order by id
  loop
    if destination.kind = 'inbox' then
      perform private.put_in_inbox(destination, message);
    elsif destination.kind = 'wall' then
      perform private.show_on_wall(destination, message);
    else
      insert into private.outgoing_messages (workspace_id, destination_id, content, is_test)
      values (workspace, destination.id, message, is_test);
      if is_test then
        update private.destinations set is_testing = true where id = destination.id;
        perform private.wake_runners();
      end if;
      continue;
    end if;
    update private.destinations set sent_at = clock_timestamp() where id = destination.id;
    changed := changed || destination.id;
  end loop;
  return changed;
end $$;

-- Forgets a destination's failures, and has what is waiting for it tried at once.
create function private.forgive(destination uuid) returns void language plpgsql set search_path = '' as $$
begin
  update private.destinations set failing_since = null, problem = null, is_reported = false, is_disabled = false
  where id = destination;
  update private.outgoing_messages set due_at = now() where destination_id = destination and due_at > now();
  if found then
    perform private.wake_runners();
  end if;
end $$;

-- Each destination's next message.
create function private.next_messages() returns setof private.outgoing_messages
language sql stable set search_path = '' as $$
  select distinct on (destination_id) * from private.outgoing_messages order by destination_id, is_test desc, number
$$;

create function private.message_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, 'true'::jsonb from private.next_messages()
  where due_at < now() + interval '1 minute' group by workspace_id
$$;

create function public.read_next_messages(lease uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
begin
  return (
    select coalesce(jsonb_agg(jsonb_build_object(
      'id', waiting.id, 'content', content, 'createdAt', waiting.created_at, 'attempts', attempts,
      'waitMs', greatest(0, ceil(extract(epoch from due_at - clock_timestamp()) * 1000)),
      'destination', jsonb_strip_nulls(jsonb_build_object(
        'id', destinations.id, 'kind', kind, 'secret', secret,
        'address', coalesce(url, profiles.email, hint)
      ))
    )), '[]')
    from private.next_messages() as waiting
    join private.destinations on destinations.id = destination_id
    left join private.profiles on profiles.id = user_id
    where waiting.workspace_id = workspace
  );
end $$;

create function private.note_failure(destination private.destinations, message private.outgoing_messages, failure jsonb)
returns uuid[] language plpgsql set search_path = '' as $$
declare
  is_retried constant boolean :=
    failure ? 'retryMs' and not message.is_test and message.created_at > now() - interval '1 day';
  is_news constant boolean :=
    not destination.is_reported and not message.is_test and (not is_retried or message.attempts >= 2);
begin
  if is_retried then
    update private.outgoing_messages
    set attempts = attempts + 1, due_at = clock_timestamp() + (failure ->> 'retryMs')::float8 * interval '1 millisecond'
    where id = message.id;
  else
    delete from private.outgoing_messages
    where id = message.id or failure @> '{"isGone": true}' and destination_id = destination.id;
  end if;
  update private.destinations set
    failing_since = coalesce(failing_since, now()), problem = left(failure ->> 'problem', 500),
    is_reported = is_reported or is_news, is_disabled = is_disabled or failure @> '{"isGone": true}'
  where id = destination.id;

  if not is_news then
    return '{}';
  end if;
  return private.report(destination.workspace_id, coalesce(destination.user_id, destination.created_by), jsonb_build_object(
    'type', 'destination.failing', 'path', '/settings/alerts', 'lines', array[failure ->> 'problem'],
    'title', case
      when destination.user_id is null then format('Messages to “%s” are failing', destination.name)
      else 'Email to you is failing'
    end
  ));
end $$;

-- Says how a try went. A `failure` is {problem, retryMs, isGone}, and is final without `retryMs`.
-- `attempts` is as it was read, which makes this safe to repeat.
create function public.settle_message(lease uuid, message uuid, attempts integer, failure jsonb default null)
returns void language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  tried private.outgoing_messages;
  destination private.destinations;
  told uuid[] := '{}';
begin
  select * into tried from private.outgoing_messages as waiting
  where id = message and workspace_id = workspace and waiting.attempts = settle_message.attempts;
  update private.destinations set is_testing = is_testing and not tried.is_test where id = tried.destination_id
  returning * into destination;
  if not found then
    return;
  elsif failure is null then
    delete from private.outgoing_messages where id = message;
    update private.destinations set sent_at = now() where id = destination.id;
    perform private.forgive(destination.id);
  else
    told := private.note_failure(destination, tried, failure);
  end if;
  perform private.announce(workspace, private.entities('destinations', variadic told || destination.id));
end $$;

grant execute on function public.read_next_messages, public.settle_message to service_role;

-- Those that wait behind one that keeps failing are never tried, and so never given up on.
create function private.prune_messages() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.outgoing_messages where id in (
    select id from private.outgoing_messages
    where created_at < now() - interval '1 day' and id not in (select id from private.next_messages()) limit 1000
  );
  return found;
end $$;
