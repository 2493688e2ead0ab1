-- Each @ names the members whose name, first name or address is the longest that follows it.
create function private.mentioned_in(body text, workspace uuid) returns uuid[] language sql stable set search_path = ''
begin atomic
  select array(
    select distinct user_id from (
      select user_id, rank() over (partition by place order by length(handle) desc)
      from regexp_split_to_table(lower(body), '(?<![[:alnum:]])@') with ordinality as parts (part, place)
      cross join private.members
      join private.profiles on profiles.id = user_id
      cross join unnest(array[lower(name), lower(split_part(name, ' ', 1)), lower(email)]) as handle
      where workspace_id = workspace and place > 1 and handle <> ''
        and starts_with(part, handle) and substr(part, length(handle) + 1, 1) !~ '[[:alnum:]]'
    ) as named
    where rank = 1 order by user_id
  );
end;

-- Keeps the inbox of each member that a comment mentions in step with it. `told` have had their message.
create function private.tell_mentioned(board private.boards, comment private.comments, told uuid[])
returns void language plpgsql set search_path = '' as $$
declare
  message constant jsonb := jsonb_build_object(
    'type', 'mention', 'title', format('%s mentioned you on “%s”', comment.author_name, board.name),
    'lines', string_to_array(comment.body, e'\n'), 'path', format('/boards/%s?comment=%s', board.id, comment.id)
  );
  inbox private.destinations;
begin
  for inbox in
    select * from private.destinations
    where workspace_id = board.workspace_id and kind = 'inbox' and user_id <> comment.author_id and (
      user_id = any (comment.mentions) or user_id in (select user_id from private.inbox_messages where comment_id = comment.id)
    ) order by id
  loop
    if inbox.user_id <> all (comment.mentions) then
      delete from private.inbox_messages where comment_id = comment.id and user_id = inbox.user_id;
    elsif inbox.user_id = any (told) then
      update private.inbox_messages set content = message where comment_id = comment.id and user_id = inbox.user_id;
    else
      perform private.put_in_inbox(inbox, message, comment.id);
      update private.destinations set sent_at = clock_timestamp() where id = inbox.id;
    end if;
    -- Writers lock the workspace's stream last, and the discussion's is held already.
    perform private.announce(board.workspace_id, private.entities('destinations', inbox.id));
  end loop;
end $$;

create function private.mail_unread_mentions() returns boolean language plpgsql set search_path = '' as $$
declare
  mention private.inbox_messages;
begin
  for mention in
    update private.inbox_messages set mail_at = null
    where id in (select id from private.inbox_messages where mail_at < now() limit 100 for no key update skip locked)
    returning *
  loop
    perform private.post(mention.workspace_id, array[id], mention.content) from private.destinations
    where workspace_id = mention.workspace_id and user_id = mention.user_id and kind = 'email' and not mention.is_read;
  end loop;
  return found;
end $$;
