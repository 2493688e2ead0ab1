-- A board's comments have a stream of their own, its discussion, which is never granted to a screen.
create table private.comments (
  id uuid primary key,
  board_id uuid not null references private.boards on delete cascade,
  discussion_id uuid not null,
  -- The comment that began its thread, unless it is that one.
  thread_id uuid references private.comments on delete cascade,
  -- These have no foreign keys, since a comment outlasts its widget and its author.
  widget_id uuid,
  author_id uuid not null,
  author_name text not null,
  -- Empty once deleted, if it has replies.
  body text not null,
  -- What its author was looking at. The database only keeps it.
  seen jsonb,
  mentions uuid[] not null,
  -- By the clock and under the discussion's lock, so that none appears behind one that has been read.
  created_at timestamptz not null default clock_timestamp(),
  edited_at timestamptz,
  resolved_by text
);
create index comments_board_id_idx on private.comments (board_id);
create index comments_discussion_id_idx on private.comments (discussion_id);
create index comments_thread_id_idx on private.comments (thread_id);

alter table private.comments enable row level security;
create policy "A stream's readers see its comments" on private.comments
for select to authenticated using (exists (select from private.streams where streams.id = discussion_id));

create view public.comments with (security_invoker) as
select
  id, board_id, discussion_id, thread_id, widget_id, author_id, author_name, body, seen, mentions,
  created_at, edited_at, resolved_by
from private.comments;

grant select on private.comments, public.comments to authenticated;

create function private.keep_discussion()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  if tg_op = 'INSERT' then
    insert into private.streams (id, workspace_id) values (new.discussion_id, new.workspace_id);
  else
    delete from private.streams where id = old.discussion_id;
  end if;
  return null;
end $$;

create trigger keep_discussion after insert or delete on private.boards
for each row execute function private.keep_discussion();

-- Any member may. A discussion's lock is its stream's.
create function private.join_discussion(board uuid) returns private.boards language plpgsql set search_path = '' as $$
declare
  discussed private.boards;
begin
  select * into discussed from private.boards where id = board and deleted_at is null for key share;
  perform private.require_role(discussed.workspace_id, 'viewer', 'board');
  perform from private.streams where id = discussed.discussion_id for no key update;
  return discussed;
end $$;

create function private.find_comment(board uuid, comment uuid) returns private.comments language plpgsql set search_path = '' as $$
declare
  wanted private.comments;
begin
  select * into wanted from private.comments where id = comment and board_id = board;
  if not found then
    perform private.refuse(409, 'That comment has been deleted.');
  end if;
  return wanted;
end $$;

create function private.checked_body(body text) returns text language plpgsql set search_path = '' as $$
begin
  body := btrim(coalesce(body, ''), e' \t\r\n');
  if body = '' then
    perform private.refuse(422, 'A comment needs some text.');
  elsif length(body) > 2000 then
    perform private.refuse(422, 'A comment can have at most 2,000 characters.');
  end if;
  return body;
end $$;

-- A reply opens its thread again. `id` lets a client show the comment before it is stored.
create function public.add_comment(
  board uuid,
  body text,
  widget uuid default null,
  reply_to uuid default null,
  seen jsonb default null,
  id uuid default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.join_discussion(board);
  thread uuid;
  added private.comments;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  body := private.checked_body(body);
  if jsonb_typeof(seen) <> 'object' or octet_length(seen::text) > 30000 then
    perform private.refuse(422, 'The view that a comment keeps must be an object of at most 30 kB.');
  elsif (select count(*) from private.comments where board_id = board) >= 5000 then
    perform private.refuse(413, 'A board can have at most 5,000 comments. Delete some, or go on in a copy of the board.');
  elsif exists (select from private.comments where comments.id = add_comment.id) then
    perform private.refuse(409, 'There is already a comment with that id.');
  elsif reply_to is not null then
    select coalesce(replied.thread_id, replied.id) into thread from private.find_comment(board, reply_to) as replied;
    update private.comments set resolved_by = null where comments.id = thread;
  end if;

  insert into private.comments (id, board_id, discussion_id, thread_id, widget_id, author_id, author_name, body, seen, mentions)
  values (
    coalesce(id, gen_random_uuid()), board, target.discussion_id, thread, widget, auth.uid(), private.own_name(),
    body, seen, private.mentioned_in(body, target.workspace_id)
  ) returning * into added;
  perform private.tell_mentioned(target, added, '{}');
  return private.announce(
    target.discussion_id, private.entities('comments', variadic array_remove(array[added.id, thread], null)),
    mutation, jsonb_build_object('id', added.id)
  );
end $$;

create function public.edit_comment(board uuid, comment uuid, body text, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.join_discussion(board);
  before private.comments;
  after private.comments;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  before := private.find_comment(board, comment);
  if before.author_id <> auth.uid() then
    perform private.refuse(403, 'Only its author can edit a comment.');
  elsif before.body = '' then
    perform private.refuse(409, 'That comment has been deleted.');
  end if;
  update private.comments set
    body = private.checked_body(edit_comment.body), edited_at = now(),
    mentions = private.mentioned_in(edit_comment.body, target.workspace_id)
  where id = comment returning * into after;
  perform private.tell_mentioned(target, after, before.mentions);
  return private.announce(target.discussion_id, private.entities('comments', comment), mutation);
end $$;

-- Any member can close a thread, or open it again.
create function public.resolve_comment(board uuid, comment uuid, resolved boolean default true, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.join_discussion(board);
  thread uuid;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  select coalesce(thread_id, id) into thread from private.find_comment(board, comment);
  update private.comments set resolved_by = case when resolved then coalesce(resolved_by, private.own_name()) end
  where id = thread;
  return private.announce(target.discussion_id, private.entities('comments', thread), mutation);
end $$;

-- For its author, or an owner. Others' replies to it stay.
create function public.delete_comment(board uuid, comment uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.join_discussion(board);
  doomed private.comments;
  touched uuid[];
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  select * into doomed from private.comments where id = comment and board_id = board;
  if doomed.author_id <> auth.uid() and private.role_in(target.workspace_id) <> 'owner' then
    perform private.refuse(403, 'Only its author or an owner can delete a comment.');
  end if;
  touched := array_remove(array[doomed.id, doomed.thread_id], null);

  update private.comments set body = '', mentions = '{}' where id = doomed.id returning * into doomed;
  perform private.tell_mentioned(target, doomed, '{}');
  delete from private.comments as emptied
  where id = any (touched) and body = ''
    and not exists (select from private.comments where thread_id = emptied.id and body <> '');
  return private.announce(target.discussion_id, private.entities('comments', variadic touched), mutation);
end $$;

grant execute on function public.add_comment, public.edit_comment, public.resolve_comment, public.delete_comment
to authenticated;
