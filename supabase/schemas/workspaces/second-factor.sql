-- Auth checks the codes, and says in the token's `aal` whether the session has given one. What a
-- session that has not may do is decided here, and in `role_in`.

create function private.has_second_factor(account uuid) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return exists (select from auth.mfa_factors where user_id = account and status = 'verified');
end $$;

create function private.owes_second_factor()
returns boolean language sql stable security definer set search_path = ''
return auth.jwt() ->> 'aal' is distinct from 'aal2' and private.has_second_factor(auth.uid());
grant execute on function private.owes_second_factor to authenticated;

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

grant execute on function public.require_second_factor, public.read_members_without_factor to authenticated;
