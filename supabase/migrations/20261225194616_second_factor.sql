-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop policy "People hear their own topic" on realtime.messages;
drop policy "People see themselves and their teammates" on private.profiles;

-- By hand: changes to existing tables and enums.
alter table private.workspaces add requires_second_factor boolean not null default false;
-- End of the part by hand.

-- None for a session that lacks a second factor which its account or the workspace calls for. Every
-- row policy asks this, so it is one statement, in a language that keeps its plan.
create or replace function private.role_in(workspace uuid)
returns private.role language plpgsql stable security definer set search_path = '' as $$
begin
  return (
    select role from private.members
    where workspace_id = workspace and user_id = (select auth.uid()) and case
      when exists (select from auth.mfa_factors where user_id = members.user_id and status = 'verified')
      then auth.jwt() ->> 'aal' = 'aal2'
      else not (select requires_second_factor from private.workspaces where id = workspace)
    end
  );
end $$;

create function private.has_second_factor(account uuid) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return exists (select from auth.mfa_factors where user_id = account and status = 'verified');
end $$;

create function private.owes_second_factor()
returns boolean language sql stable security definer set search_path = ''
return auth.jwt() ->> 'aal' is distinct from 'aal2' and private.has_second_factor(auth.uid());

create or replace function private.first_answer(mutation uuid) returns jsonb language sql volatile set search_path = ''
return (
  select answer from private.mutations
  where id = mutation and actor_id is not distinct from auth.uid() and not private.owes_second_factor()
);

-- For someone who gave up on a call: uses up its id, so that a copy which is still on its way does
-- nothing. Answers false if the call had applied already.
create or replace function public.withdraw_mutation(mutation uuid)
returns boolean language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_passed_factor();
  -- Anyone can get a login, and only members may leave rows behind.
  perform private.is_repeat(mutation, '1 hour') from private.members where user_id = auth.uid() limit 1;
  return private.first_answer(mutation) is null;
end $$;

create policy "People hear their own topic" on realtime.messages
for select to authenticated using (
  extension = 'broadcast' and realtime.topic() = 'user:' || (select auth.uid())
    and not private.owes_second_factor()
);

create or replace function public.read_account()
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_passed_factor();
  return (
    select jsonb_build_object(
      'is_administrator', coalesce(administrator_id = auth.uid(), false),
      'may_create_workspaces', private.may_create_workspaces(),
      'anyone_creates_workspaces', anyone_creates_workspaces,
      'locked_workspaces',
        (select coalesce(jsonb_agg(locked order by name), '[]') from private.locked_workspaces() as locked)
    )
    from private.settings
  );
end $$;

create or replace function public.allow_workspace_creation(allowed boolean)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_passed_factor();
  update private.settings set anyone_creates_workspaces = allowed where administrator_id = auth.uid();
  if not found then
    perform private.refuse(403, 'Only the administrator can decide who creates workspaces.');
  end if;
  perform private.tell_access_changed(id) from private.profiles
  where not exists (select from private.members where user_id = profiles.id);
end $$;

-- Ends the links and codes that were mailed to the caller, by making them too old. Supabase's Auth
-- leaves them working when someone signs out everywhere.
create or replace function public.expire_mailed_links()
returns void language plpgsql security definer set search_path = '' as $$
declare
  long_ago constant timestamptz := now() - interval '1 year';
begin
  perform private.require_passed_factor();
  update auth.users set
    email_change = '',
    confirmation_sent_at = case when confirmation_sent_at is not null then long_ago end,
    recovery_sent_at = case when recovery_sent_at is not null then long_ago end,
    email_change_sent_at = case when email_change_sent_at is not null then long_ago end,
    reauthentication_sent_at = case when reauthentication_sent_at is not null then long_ago end
  where id = auth.uid();
end $$;

-- An owner removes anyone; anyone removes themselves. `revoke` holds ids from `read_ways_in`.
create or replace function public.remove_member(member uuid, mutation uuid default null, revoke uuid[] default '{}')
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.members := private.lock_member(member);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.require_passed_factor();
  if target.user_id is distinct from auth.uid() then
    perform private.require_role(target.workspace_id, 'owner', 'member');
  end if;
  perform private.close_ways_in(target, remove_member.revoke);
  perform private.shut_out(target.workspace_id, profiles) from private.profiles where id = target.user_id;
  delete from private.members where id = member;
  perform private.require_an_owner(target.workspace_id);
  return private.answer(mutation, '{}');
end $$;

-- Someone who is a member already keeps the role that they have.
create or replace function public.accept_invitation(token text)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  invitation private.invitations := private.open_invitation(token);
begin
  perform private.require_passed_factor();
  if not exists (select from private.profiles where id = auth.uid()) then
    perform private.refuse(403, 'Create an account to accept this invitation.');
  end if;
  insert into private.members (workspace_id, user_id, role)
  values (invitation.workspace_id, auth.uid(), invitation.role)
  on conflict do nothing;
  -- Asked after the insert, which has waited for any removal that was under way.
  if found and private.has_departed(invitation.workspace_id, since => invitation.created_at) then
    perform private.refuse(
      403, 'This link was made before you left or were removed. Ask an owner of the workspace for a new one.'
    );
  end if;
  return jsonb_build_object('workspace_id', invitation.workspace_id);
end $$;

-- An outsider gets the same answer whether or not the thing exists.
create or replace function private.require_role(workspace uuid, needed private.role, thing text default 'workspace')
returns void language plpgsql set search_path = '' as $$
declare
  held private.role := private.role_in(workspace);
begin
  if held is null then
    perform private.require_passed_factor();
    if workspace in (select id from private.locked_workspaces()) then
      perform private.refuse(403, 'This workspace requires a second factor. Set one up in your account.');
    end if;
    perform private.refuse(404, format('This %s was deleted, or you have no access to it.', thing));
  elsif held < needed and needed = 'owner' then
    perform private.refuse(403, 'Only an owner of this workspace can do that.');
  elsif held < needed then
    perform private.refuse(403, 'Viewers cannot make changes. Ask an owner to make you an editor.');
  end if;
end $$;

create policy "People see themselves and their teammates" on private.profiles
for select to authenticated using (
  (id = (select auth.uid()) and not (select private.owes_second_factor()))
  or exists (select from private.members where user_id = profiles.id)
);

create or replace view public.workspaces with (security_invoker) as
select id, name, time_zone, week_start, created_at, allows_sharing, requires_second_factor from private.workspaces;

-- 401, so that a client keeps its waiting edits for when the code has been given.
create function private.require_passed_factor() returns void language plpgsql set search_path = '' as $$
begin
  if private.owes_second_factor() then
    perform private.refuse(401, 'Enter the code from your authenticator app first.');
  end if;
end $$;

-- The caller's workspaces that stay shut until they set up a second factor.
create function private.locked_workspaces() returns table (id uuid, name text)
language sql stable set search_path = '' as $$
  select workspaces.id, name
  from private.workspaces join private.members on workspace_id = workspaces.id
  where user_id = auth.uid() and requires_second_factor and not private.has_second_factor(user_id)
$$;

create function public.require_second_factor(workspace uuid, required boolean, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'owner');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if required and not private.has_second_factor(auth.uid()) then
    perform private.refuse(409, 'Set up your own second factor first, or this would lock you out.');
  end if;

  update private.workspaces set requires_second_factor = required is true where id = workspace;
  if required then
    perform private.rotate_topics(workspace);
  end if;
  perform private.tell_access_changed(user_id) from private.members
  where workspace_id = workspace and not private.has_second_factor(user_id);
  return private.announce(workspace, private.entities('workspaces', workspace), mutation);
end $$;

-- Answers a list of ids from `members`.
create function public.read_members_without_factor(workspace uuid)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'owner');
  return (
    select coalesce(jsonb_agg(id order by joined_at), '[]') from private.members
    where workspace_id = workspace and not private.has_second_factor(user_id)
  );
end $$;

create or replace function public.create_workspace(name text, time_zone text default 'UTC', mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_passed_factor();
  if not private.may_create_workspaces() then
    perform private.refuse(
      403, 'Only the administrator can create workspaces here. Ask for an invitation link.'
    );
  end if;
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  return private.answer(
    mutation, jsonb_build_object('id', private.add_workspace(auth.uid(), name, time_zone))
  );
end $$;

grant execute on function private.owes_second_factor to authenticated;
grant execute on function public.read_members_without_factor to authenticated;
grant execute on function public.require_second_factor to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
