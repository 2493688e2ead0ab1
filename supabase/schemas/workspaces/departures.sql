-- Ending a membership, and closing the ways back in.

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
  perform private.spend_addresses(workspace, person.id);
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
  select id, 'share', name, created_at, true from public.shares
  where workspace_id = member.workspace_id and created_by = member.user_id and coalesce(expires_at > now(), true)
  union all
  select id, 'destination', name, created_at, true from private.destinations
  where workspace_id = member.workspace_id and created_by = member.user_id and user_id is null and kind <> 'wall'
  union all
  select sources.id, 'source', format('%s, for %s', shown_link ->> 'address', datasets.name), sources.created_at, true
  from private.linked_sources as sources join private.datasets on datasets.id = dataset_id
  where sources.workspace_id = member.workspace_id and created_by = member.user_id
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
      when 'share' then perform public.revoke_share(way.id);
      when 'destination' then perform public.delete_destination(member.workspace_id, way.id);
      when 'source' then perform public.delete_source(dataset_id, id) from private.linked_sources where id = way.id;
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

grant execute on function public.read_ways_in, public.remove_member to authenticated;
