-- Every workspace, board and dataset has a stream of numbered changes under its own id. A change
-- is logged and broadcast in the transaction that makes it: the broadcast is the fast path, and
-- the log is the truth.
create table private.streams (
  id uuid primary key,
  workspace_id uuid not null references private.workspaces on delete cascade,
  readers private.role not null default 'viewer',
  topic text not null unique default 'stream:' || gen_random_uuid(),
  seq bigint not null default 0,
  bytes_logged bigint not null default 0,
  window_ends_at timestamptz not null default '-infinity',
  window_messages integer not null default 0
);
create index streams_workspace_id_idx on private.streams (workspace_id);

create table private.changes (
  stream_id uuid references private.streams on delete cascade,
  seq bigint,
  change jsonb not null,
  -- The stream's running total, which lets pages and the log be bounded without summing.
  bytes_logged bigint not null,
  logged_at timestamptz not null default now(),
  primary key (stream_id, seq)
);

-- The root of read access: the policies on what a stream carries all defer to this table.
alter table private.streams enable row level security;
create policy "Members read their workspace's streams" on private.streams
for select to authenticated using (private.role_in(workspace_id) >= readers);

alter table private.changes enable row level security;
create policy "A stream's readers read its changes" on private.changes
for select to authenticated using (stream_id in (select id from private.streams));

grant select on private.streams, private.changes to authenticated;

create function private.epoch() returns uuid language sql stable security definer set search_path = ''
return (select epoch from private.settings);
grant execute on function private.epoch to authenticated;

-- What was waiting or due when a backup was made has been sent since, or is no longer news.
create function private.after_restore() returns void language plpgsql set search_path = '' as $$
begin
  update private.settings set epoch = gen_random_uuid() where is_only_row;
  delete from private.leases where true;
  delete from private.alert_rests where true;
  delete from private.outgoing_messages where true;
  update private.inbox_messages set mail_at = null where mail_at is not null;
  update private.destinations set is_testing = false where is_testing;
  update private.digests set due_at = private.next_digest_at(digests, now()), is_asked = false where true;
  update private.trackers set due_at = private.period_end(every, private.calendar_of(workspace_id), now()) where true;
  update private.datasets set restored_at = updated_at where true;
end $$;

create function private.window_allowance() returns integer language sql stable security definer set search_path = ''
return (select message_budget / 4 from private.settings);
grant execute on function private.window_allowance to authenticated;

-- Spends the stream's budget a quarter of a second at a time. The last message that fits says
-- so, and clients fetch whatever followed it.
create function private.broadcast(stream private.streams, change jsonb, bytes integer)
returns void language plpgsql set search_path = '' as $$
declare
  allowance integer := private.window_allowance();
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
create function private.publish(stream_id uuid, change jsonb, mutation uuid default null)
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

-- The present state of some rows of a public view, as {view: {id: row}}; null for one that is gone.
create function private.entities(view_name text, variadic ids uuid[])
returns jsonb language plpgsql set search_path = '' as $$
declare
  by_id jsonb;
begin
  execute format(
    'select jsonb_object_agg(wanted.id, to_jsonb(entity))
     from unnest($1) as wanted (id)
     left join public.%I as entity on entity.id = wanted.id',
    view_name
  ) into by_id using ids;
  return jsonb_build_object(view_name, coalesce(by_id, '{}'));
end $$;

-- Publishes `private.entities(…)`, or several joined with `||`, and answers the mutation.
create function private.announce(
  stream_id uuid,
  entities jsonb,
  mutation uuid default null,
  result jsonb default '{}'
) returns jsonb language plpgsql set search_path = '' as $$
declare
  seq bigint := private.publish(stream_id, jsonb_build_object('entities', entities), mutation);
begin
  return private.answer(mutation, result || jsonb_build_object('seq', seq));
end $$;

-- Where a stream stands, and a page of its changes after a given number. The page does not
-- start right after that number if the log no longer reaches back to it.
create function public.read_changes(stream uuid, after bigint default null)
returns jsonb language plpgsql stable set search_path = '' as $$
declare
  head private.streams;
  byte_limit bigint;
begin
  select * into head from private.streams where id = stream;
  if not found then
    perform private.refuse(404, 'This was deleted, or you have no access to it.');
  end if;

  select bytes_logged + 2000000 into byte_limit
  from private.changes where stream_id = stream and seq = after + 1;

  return jsonb_build_object(
    'epoch', private.epoch(),
    'seq', head.seq,
    'topic', head.topic,
    'changes', (
      select coalesce(jsonb_agg(change order by seq), '[]')
      from private.changes
      where stream_id = stream and seq > after and seq <= after + 1000 and bytes_logged <= byte_limit
    )
  -- For a client that joined too late for the message that said so.
  ) || case
    when head.window_messages >= private.window_allowance() and head.window_ends_at > clock_timestamp()
    then '{"more": true}'::jsonb else '{}'
  end;
end $$;
grant execute on function public.read_changes to authenticated;
