-- How far each member has read a board's comments. Nobody else can tell.
create table private.comment_readers (
  board_id uuid references private.boards on delete cascade,
  user_id uuid references private.profiles on delete cascade,
  read_until timestamptz not null,
  primary key (board_id, user_id)
);
create index comment_readers_user_id_idx on private.comment_readers (user_id);

alter table private.comment_readers enable row level security;
create policy "Members see how far they have read" on private.comment_readers
for select to authenticated using (
  user_id = (select auth.uid()) and exists (select from private.streams where streams.id = board_id)
);

create view public.read_comments with (security_invoker) as
select board_id as id, read_until from private.comment_readers;

grant select on private.comment_readers, public.read_comments to authenticated;

-- `up_to` is the `created_at` of the newest that was on show. Mentions up to then are not mailed.
create function public.mark_comments_read(board uuid, up_to timestamptz)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := (select workspace_id from private.boards where id = board);
begin
  perform private.require_role(workspace, 'viewer', 'board');
  insert into private.comment_readers as kept (board_id, user_id, read_until)
  values (board, auth.uid(), least(up_to, clock_timestamp()))
  on conflict (board_id, user_id) do update set read_until = greatest(kept.read_until, excluded.read_until);

  update private.inbox_messages set is_read = true
  where user_id = auth.uid() and workspace_id = workspace and not is_read
    and comment_id in (select id from private.comments where board_id = board and created_at <= up_to);
  perform private.announce(workspace, private.entities('destinations', id))
  from private.destinations where found and user_id = auth.uid() and workspace_id = workspace and kind = 'inbox';
  return jsonb_build_object('id', board);
end $$;
grant execute on function public.mark_comments_read to authenticated;
