-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop trigger revoke_own_invitations on private.members;
drop function private.revoke_own_invitations;
drop function public.remove_member;

-- By hand: changes to existing tables and enums.
alter table private.feed_keys add created_by uuid default auth.uid();
alter table private.screens add paired_by uuid default auth.uid();
-- End of the part by hand.

-- A link lets anyone download one file. It is a row, unlike an address signed by Storage, so that
-- it can be revoked and ends with its file even when a copy shares the object.
create table private.file_links (
  id uuid primary key default gen_random_uuid(),
  file_id uuid not null references private.files on delete cascade,
  token text not null unique default private.new_secret(),
  created_by uuid references private.profiles on delete set null,
  creator_name text not null,
  created_at timestamptz not null default now(),
  expires_at timestamptz not null
);

alter table private.file_links enable row level security;

-- Who has left which workspace, or been removed from it. An account can be deleted and made again,
-- and an address can be changed, so a person is recognised by either.
create table private.departures (
  workspace_id uuid not null references private.workspaces on delete cascade,
  user_id uuid not null,
  email_hash text not null,
  departed_at timestamptz not null default clock_timestamp(),
  primary key (workspace_id, user_id, departed_at)
);

alter table private.departures enable row level security;

-- Ends the request with an HTTP status and a message that is fit to show to a person. PostgREST
-- also puts the message in the status line, where a line break or too much text from a user's name
-- or value would make a proxy answer 502.
create or replace function private.refuse(status integer, message text, detail jsonb default '{}')
returns void language plpgsql set search_path = '' as $$
declare
  line text := regexp_replace(message, '[\x01-\x1f\x7f]+', ' ', 'g');
begin
  if length(line) > 700 then
    line := left(line, 400) || '…' || right(line, 299);
  end if;
  raise exception using errcode = 'PT' || status, message = line, detail = detail::text;
end $$;

create index file_links_file_id_idx on private.file_links (file_id);

create policy "Editors see a file's links, and viewers their own" on private.file_links
for select to authenticated using (
  private.role_in((select workspace_id from private.files where files.id = file_id))
    >= case when created_by = (select auth.uid()) then 'viewer' else 'editor' end::private.role
);

create view public.file_links with (security_invoker) as
select id, file_id, token, creator_name, created_at, expires_at
from private.file_links where expires_at > now();

-- Answers {id, token}.
create function public.create_file_link(file uuid, hours integer default 24, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  link private.file_links;
begin
  perform private.require_role(
    (select workspace_id from private.files where id = file and is_stored for key share), 'viewer', 'file'
  );
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if hours is null or hours not between 1 and 720 then
    perform private.refuse(422, 'A link lasts from an hour to 30 days.');
  end if;

  delete from private.file_links where file_id = file and expires_at <= now();
  insert into private.file_links (file_id, created_by, creator_name, expires_at)
  select file, id, name, now() + make_interval(hours => hours) from private.profiles where id = auth.uid()
  returning * into link;
  return private.answer(mutation, jsonb_build_object('id', link.id, 'token', link.token));
end $$;

create function public.revoke_file_link(link uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.file_links;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  select * into target from private.file_links where id = link;
  perform private.require_role(
    (select workspace_id from private.files where id = target.file_id),
    case when target.created_by = auth.uid() then 'viewer' else 'editor' end::private.role,
    'link'
  );
  delete from private.file_links where id = link;
  return private.answer(mutation, '{}');
end $$;

-- For the function that serves links. Answers {name, storage_key}, or null for a dead link.
create function public.read_file_link(token text)
returns jsonb language sql stable security definer set search_path = ''
return (
  select jsonb_build_object('name', name, 'storage_key', storage_key)
  from private.file_links join private.files on files.id = file_id
  where file_links.token = read_file_link.token and expires_at > now()
);

create or replace function private.keep_profile()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  display_name text := left(coalesce(
    nullif(btrim(new.raw_user_meta_data ->> 'name'), ''),
    nullif(btrim(new.raw_user_meta_data ->> 'full_name'), ''),
    split_part(new.email, '@', 1)
  ), 100);
begin
  if new.is_anonymous or coalesce(new.email, '') = '' then
    return null;
  end if;

  insert into private.profiles as kept (id, name, email) values (new.id, display_name, new.email)
  on conflict (id) do update set name = excluded.name, email = excluded.email
  where (kept.name, kept.email) <> (excluded.name, excluded.email);
  if found then
    -- The lock keeps this from announcing a member just after their removal was.
    perform private.announce(workspace_id, private.entities('members', id))
    from (select * from private.members where user_id = new.id order by workspace_id for share) as own;
  end if;
  if new.email_confirmed_at is not null
    and (old.email, old.email_confirmed_at) is distinct from (new.email, new.email_confirmed_at)
  then
    perform private.claim_installation(new);
  end if;
  return null;
end $$;

-- Ends the links and codes that were mailed to the caller, by making them too old. Supabase's Auth
-- leaves them working when someone signs out everywhere.
create function public.expire_mailed_links()
returns void language plpgsql security definer set search_path = '' as $$
declare
  long_ago constant timestamptz := now() - interval '1 year';
begin
  update auth.users set
    email_change = '',
    confirmation_sent_at = case when confirmation_sent_at is not null then long_ago end,
    recovery_sent_at = case when recovery_sent_at is not null then long_ago end,
    email_change_sent_at = case when email_change_sent_at is not null then long_ago end,
    reauthentication_sent_at = case when reauthentication_sent_at is not null then long_ago end
  where id = auth.uid();
end $$;

create function private.has_departed(workspace uuid, since timestamptz)
returns boolean language sql stable set search_path = ''
return exists (
  select from private.departures, private.profiles
  where workspace_id = workspace and departed_at >= since and profiles.id = auth.uid()
    and (user_id = profiles.id or email_hash = private.hash_secret(lower(email)))
);

-- No invitation made until now admits this person, and those that they made admit nobody.
create function private.shut_out(workspace uuid, person private.profiles)
returns void language plpgsql set search_path = '' as $$
begin
  insert into private.departures (workspace_id, user_id, email_hash)
  values (workspace, person.id, private.hash_secret(lower(person.email)));
  update private.invitations set revoked_at = now()
  where workspace_id = workspace and created_by = person.id and revoked_at is null;
end $$;

-- What a member could go on using after their removal, since it needs no account of theirs. Those
-- that are not known to be theirs have no recorded maker, or are invitations that anyone may hold.
create function private.ways_in(member private.members)
returns table (id uuid, kind text, name text, created_at timestamptz, is_theirs boolean)
language sql stable set search_path = '' as $$
  select keys.id, 'feed_key', format('%s, for %s', label, datasets.name), keys.created_at,
    keys.created_by is not null
  from private.feed_keys as keys join private.datasets on datasets.id = dataset_id
  where workspace_id = member.workspace_id and coalesce(keys.created_by, member.user_id) = member.user_id
  union all
  select id, 'screen', name, paired_at, paired_by is not null from private.screens
  where workspace_id = member.workspace_id and coalesce(paired_by, member.user_id) = member.user_id
  union all
  select links.id, 'file_link', name, links.created_at, true
  from private.file_links as links join private.files on files.id = file_id
  where workspace_id = member.workspace_id and created_by = member.user_id and expires_at > now()
  union all
  select id, 'invitation', format('For %ss', role), created_at, false from public.invitations
  where workspace_id = member.workspace_id and created_by is distinct from member.user_id
$$;

-- Answers [{id, kind, name, created_at, is_theirs}, …], for an owner who is about to remove someone.
create function public.read_ways_in(member uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.members;
begin
  select * into target from private.members where id = member;
  perform private.require_role(target.workspace_id, 'owner', 'member');
  return (select coalesce(jsonb_agg(way order by kind, created_at), '[]') from private.ways_in(target) as way);
end $$;

create function private.close_ways_in(member private.members, ids uuid[])
returns void language plpgsql set search_path = '' as $$
declare
  way record;
begin
  for way in select id, kind from private.ways_in(member) where id = any (ids) order by kind, id loop
    case way.kind
      when 'feed_key' then perform public.revoke_feed_key(way.id);
      when 'screen' then perform public.revoke_screen(way.id);
      when 'file_link' then perform public.revoke_file_link(way.id);
      when 'invitation' then perform public.revoke_invitation(way.id);
    end case;
  end loop;
end $$;

-- An owner removes anyone; anyone removes themselves. `revoke` holds ids from `read_ways_in`.
create function public.remove_member(member uuid, mutation uuid default null, revoke uuid[] default '{}')
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.members := private.lock_member(member);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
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

-- A deleted account's workspaces pass to their most senior member rather than go ownerless.
create or replace function private.pass_on_workspaces()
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

grant execute on function public.create_file_link to authenticated;
grant execute on function public.expire_mailed_links to authenticated;
grant execute on function public.read_file_link to service_role;
grant execute on function public.read_ways_in to authenticated;
grant execute on function public.remove_member to authenticated;
grant execute on function public.revoke_file_link to authenticated;
grant select on private.file_links to authenticated;
grant select on public.file_links to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- An account that never confirmed its address gives back the installation that it claimed.
do $$
declare
  claimant uuid := (
    select id from auth.users, private.settings
    where id = administrator_id and email_confirmed_at is null and last_sign_in_at is null
  );
begin
  perform private.drop_workspace(workspace_id) from private.members where user_id = claimant;
  update private.settings set has_first_owner = false, administrator_id = null
  where administrator_id = claimant;
end $$;
-- End of the part by hand.
