-- A member's latest messages. Their inbox's row is on the workspace's stream, and says when to look.
create table private.inbox_messages (
  id bigint generated always as identity primary key,
  workspace_id uuid not null,
  user_id uuid not null,
  content jsonb not null,
  created_at timestamptz not null default now(),
  is_read boolean not null default false,
  -- For a mention, which is mailed if it is still unread by then.
  comment_id uuid,
  mail_at timestamptz,
  foreign key (user_id, workspace_id) references private.members (user_id, workspace_id) on delete cascade
);
create index inbox_messages_user_id_idx on private.inbox_messages (user_id, workspace_id, id);
create index inbox_messages_comment_id_idx on private.inbox_messages (comment_id) where comment_id is not null;
create index inbox_messages_mail_at_idx on private.inbox_messages (mail_at) where mail_at is not null;

alter table private.inbox_messages enable row level security;
create policy "Members read their own inbox" on private.inbox_messages
for select to authenticated using (user_id = (select auth.uid()) and private.role_in(workspace_id) is not null);

create view public.inbox_messages with (security_invoker) as
select id, workspace_id, content, created_at, is_read from private.inbox_messages;

grant select on private.inbox_messages, public.inbox_messages to authenticated;

create function private.put_in_inbox(inbox private.destinations, message jsonb, comment uuid default null)
returns void language plpgsql set search_path = '' as $$
begin
  insert into private.inbox_messages (workspace_id, user_id, content, comment_id, mail_at)
  values (
    inbox.workspace_id, inbox.user_id, message - 'data', comment,
    case when comment is not null then now() + interval '10 minutes' end
  );
  delete from private.inbox_messages where id in (
    select id from private.inbox_messages
    where user_id = inbox.user_id and workspace_id = inbox.workspace_id order by id desc offset 100
  );
end $$;

-- For what has gone wrong in the background: tells whoever set it up, or else the owners.
create function private.report(workspace uuid, maker uuid, message jsonb)
returns uuid[] language sql volatile set search_path = '' as $$
  select private.post(workspace, array(
    select destinations.id from private.destinations join private.members using (user_id, workspace_id)
    where workspace_id = workspace and kind = 'inbox' and (user_id = maker or role = 'owner' and not exists (
      select from private.members where workspace_id = workspace and user_id = maker
    ))
  ), message);
$$;

-- Marks the caller's messages as read, up to the one with this id.
create function public.mark_inbox_read(workspace uuid, up_to bigint)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'viewer');
  update private.inbox_messages set is_read = true
  where user_id = auth.uid() and workspace_id = workspace and id <= up_to and not is_read;
  -- For their other tabs.
  perform private.announce(workspace, private.entities('destinations', id))
  from private.destinations where found and user_id = auth.uid() and workspace_id = workspace and kind = 'inbox';
  return jsonb_build_object('id', up_to);
end $$;
grant execute on function public.mark_inbox_read to authenticated;
