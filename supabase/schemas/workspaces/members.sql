-- A trigger, because a membership also ends when its account or its workspace is deleted.
create function private.follow_membership()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  member private.members := coalesce(new, old);
begin
  if tg_op = 'DELETE' or new.role < old.role then
    perform private.rotate_topics(member.workspace_id);
  end if;
  perform private.announce(member.workspace_id, private.entities('members', member.id));
  perform private.tell_access_changed(member.user_id);
  return null;
end $$;

create trigger follow_membership after insert or update or delete on private.members
for each row execute function private.follow_membership();

-- A workspace that would be left with nobody goes if it is empty, and otherwise keeps its account.
create function private.drop_if_unused(workspace private.workspaces, last_member private.profiles)
returns void language plpgsql set search_path = '' as $$
begin
  if exists (select from private.streams where workspace_id = workspace.id and id <> workspace.id)
    or exists (select from private.files where workspace_id = workspace.id)
  then
    perform private.refuse(409, format(
      '%s is the only member of "%s". Sign in as them to hand that workspace over or delete it.',
      last_member.email, workspace.name
    ));
  end if;
  perform private.drop_workspace(workspace.id);
end $$;

-- A deleted account's workspaces pass to their most senior member rather than go ownerless.
create function private.pass_on_workspaces()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform from private.workspaces
  where id in (select workspace_id from private.members where user_id = old.id)
  order by id for no key update;

  perform private.drop_if_unused(workspaces, old)
  from private.workspaces
  where array(select user_id from private.members where workspace_id = workspaces.id) = array[old.id];
  perform private.shut_out(workspace_id, old) from private.members where user_id = old.id;

  update private.members set role = 'owner'
  where role <> 'owner' and id in (
    select distinct on (workspace_id) id
    from private.members
    where user_id <> old.id
      and workspace_id in (select workspace_id from private.members where user_id = old.id)
    order by workspace_id, role desc, joined_at
  );
  return old;
end $$;

create trigger pass_on_workspaces before delete on private.profiles
for each row execute function private.pass_on_workspaces();

-- The owner of longest standing succeeds a deleted administrator; failing one, the next account.
create function private.pass_on_installation()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  heir uuid := (
    select user_id from private.members
    where role = 'owner' and user_id in (select id from private.profiles)
    order by joined_at limit 1
  );
begin
  update private.settings set administrator_id = heir, has_first_owner = heir is not null
  where has_first_owner and coalesce(administrator_id, old.id) = old.id;
  return null;
end $$;

create trigger pass_on_installation after delete on private.profiles
for each row execute function private.pass_on_installation();

-- Locks the workspace, so that two owners cannot each step down trusting the other to stay. The
-- member is read once the lock is held, since they may have left during the wait.
create function private.lock_member(member uuid)
returns private.members language plpgsql set search_path = '' as $$
declare
  found_member private.members;
begin
  perform from private.workspaces
  where id = (select workspace_id from private.members where members.id = member) for no key update;
  select * into found_member from private.members where id = member;
  return found_member;
end $$;

create function private.require_an_owner(workspace uuid)
returns void language plpgsql set search_path = '' as $$
begin
  if not exists (select from private.members where workspace_id = workspace and role = 'owner') then
    perform private.refuse(
      409, 'A workspace needs an owner. Make someone else an owner first, or delete the workspace.'
    );
  end if;
end $$;

create function public.set_member_role(member uuid, role text, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.members := private.lock_member(member);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.require_role(target.workspace_id, 'owner', 'member');
  update private.members set role = private.checked_role(set_member_role.role) where id = member;
  perform private.require_an_owner(target.workspace_id);
  return private.answer(mutation, '{}');
end $$;

-- Makes a member an owner and the caller an editor.
create function public.hand_over_workspace(member uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  heir private.members := private.lock_member(member);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.require_role(heir.workspace_id, 'owner', 'member');
  update private.members set role = 'editor' where workspace_id = heir.workspace_id and user_id = auth.uid();
  update private.members set role = 'owner' where id = member;
  return private.answer(mutation, '{}');
end $$;

grant execute on function public.set_member_role, public.hand_over_workspace to authenticated;
