-- A link admits any number of people until it expires or is revoked. Only owners can read one.
create table private.invitations (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  token text not null unique default private.new_secret(),
  role private.role not null check (role <> 'owner'),
  created_by uuid references private.profiles on delete set null,
  created_at timestamptz not null default now(),
  expires_at timestamptz not null,
  revoked_at timestamptz
);
create index invitations_workspace_id_idx on private.invitations (workspace_id);

alter table private.invitations enable row level security;
create policy "Owners see their workspace's invitations" on private.invitations
for select to authenticated using (private.role_in(workspace_id) = 'owner');

create view public.invitations with (security_invoker) as
select id, workspace_id, token, role::text, created_by, created_at, expires_at
from private.invitations
where revoked_at is null and expires_at > now();

grant select on private.invitations, public.invitations to authenticated;

create function public.create_invitation(
  workspace uuid,
  role text default 'editor',
  days integer default 7,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  invitation private.invitations;
begin
  perform private.require_role(workspace, 'owner');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if private.checked_role(role) = 'owner' then
    perform private.refuse(
      422, 'A link invites editors or viewers. Make someone an owner once they have joined.'
    );
  end if;
  if days is null or days not between 1 and 90 then
    perform private.refuse(422, 'An invitation lasts from 1 to 90 days.');
  end if;

  insert into private.invitations (workspace_id, role, created_by, expires_at)
  values (workspace, role::private.role, auth.uid(), now() + make_interval(days => days))
  returning * into invitation;
  return private.answer(mutation, jsonb_build_object('id', invitation.id, 'token', invitation.token));
end $$;

create function public.revoke_invitation(invitation uuid)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role(
    (select workspace_id from private.invitations where id = invitation), 'owner', 'invitation'
  );
  update private.invitations set revoked_at = now() where id = invitation;
end $$;

create function private.open_invitation(token text)
returns private.invitations language plpgsql set search_path = '' as $$
declare
  invitation private.invitations;
begin
  select * into invitation from private.invitations where invitations.token = open_invitation.token;
  if not found then
    perform private.refuse(
      404, 'This invitation link is not valid. Check that it was copied whole, or ask for a new one.'
    );
  elsif invitation.revoked_at is not null then
    perform private.refuse(410, 'This invitation was revoked. Ask an owner of the workspace for a new link.');
  elsif invitation.expires_at <= now() then
    perform private.refuse(410, 'This invitation has expired. Ask an owner of the workspace for a new link.');
  end if;
  return invitation;
end $$;

-- What a link leads to, for someone who has yet to sign in.
create function public.read_invitation(token text)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  invitation private.invitations := private.open_invitation(token);
begin
  return jsonb_build_object(
    'workspace_name', (select name from private.workspaces where id = invitation.workspace_id),
    'inviter_name', (select name from private.profiles where id = invitation.created_by),
    'role', invitation.role
  );
end $$;

-- Someone who is a member already keeps the role that they have.
create function public.accept_invitation(token text)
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

grant execute on function public.read_invitation to anon, authenticated;
grant execute on function public.create_invitation, public.revoke_invitation, public.accept_invitation
to authenticated;

create function private.prune_invitations() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.invitations where expires_at < now() - interval '90 days';
  return false;
end $$;
