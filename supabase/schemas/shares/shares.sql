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
create index shares_board_idx on private.shares (workspace_id, board_id);

create trigger drop_audience after delete on private.shares
for each row execute function private.drop_audience();

alter table private.shares enable row level security;
create policy "Editors see their workspace's links" on private.shares
for select to authenticated using (private.role_in(workspace_id) >= 'editor');

create view public.shares with (security_invoker) as
select
  id, workspace_id, board_id, widget_id, token, name, view, is_frozen, is_embed, expires_at,
  created_by, creator_name, created_at, used_at
from private.shares
where revoked_at is null;

grant select on private.shares, public.shares to authenticated;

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

grant execute on function public.create_share, public.revoke_share, public.allow_sharing to authenticated;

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
