-- Three kinds of private channel:
--   stream:<random>       a stream's changes; only the database sends
--   room:stream:<random>  presence, cursors and upload progress among members
--   user:<id>             says only "your access changed"

create policy "A stream's readers hear it" on realtime.messages
for select to authenticated using (
  extension = 'broadcast' and exists (select from private.streams where topic = realtime.topic())
);

create policy "People hear their own topic" on realtime.messages
for select to authenticated using (
  extension = 'broadcast' and realtime.topic() = 'user:' || (select auth.uid())
    and not private.owes_second_factor()
);

create function private.may_enter(room text)
returns boolean language sql stable security definer set search_path = ''
return starts_with(room, 'room:') and exists (
  select from private.streams
  where topic = substr(room, 6) and private.role_in(workspace_id) >= readers
);
grant execute on function private.may_enter to authenticated;

create policy "Members hear a room" on realtime.messages
for select to authenticated using (private.may_enter(realtime.topic()));

create policy "Members speak in a room" on realtime.messages
for insert to authenticated with check (private.may_enter(realtime.topic()));

create function private.tell_access_changed(user_id uuid)
returns void language plpgsql set search_path = '' as $$
begin
  perform realtime.send('{}', 'access', 'user:' || user_id, true);
end $$;

-- Realtime checks a channel's policies only at joining, so the way to cut someone off is to
-- rename the topic. The old one is told to look up its stream, which gives the new name to those
-- who may still have it.
create function private.rotate_topic(stream uuid)
returns void language plpgsql set search_path = '' as $$
declare
  old_topic text := (select topic from private.streams where id = stream for no key update);
begin
  update private.streams set topic = default where id = stream;
  if found then
    perform realtime.send('{}', 'moved', old_topic, true);
  end if;
end $$;

create function private.rotate_topics(workspace uuid)
returns void language plpgsql set search_path = '' as $$
declare
  stream uuid;
begin
  -- Writers lock the workspace's own stream last; so must this.
  for stream in select id from private.streams where workspace_id = workspace order by id = workspace, id loop
    perform private.rotate_topic(stream);
  end loop;
end $$;

create function private.close_stream()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform realtime.send('{}', 'moved', old.topic, true);
  return null;
end $$;

create trigger close_stream after delete on private.streams
for each row execute function private.close_stream();
