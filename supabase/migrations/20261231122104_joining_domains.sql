-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
alter table private.workspaces add joining_domains text[] not null default '{}';
-- End of the part by hand.

-- An address admits once, so that someone who was removed cannot come back by unlinking it and
-- signing in afresh.
create table private.spent_addresses (
  workspace_id uuid references private.workspaces on delete cascade,
  email_hash text,
  primary key (workspace_id, email_hash)
);

alter table private.spent_addresses enable row level security;

-- No invitation made until now admits this person, and those that they made admit nobody.
create or replace function private.shut_out(workspace uuid, person private.profiles)
returns void language plpgsql set search_path = '' as $$
begin
  insert into private.departures (workspace_id, user_id, email_hash)
  values (workspace, person.id, private.hash_secret(lower(person.email)));
  perform private.spend_addresses(workspace, person.id);
  update private.invitations set revoked_at = now()
  where workspace_id = workspace and created_by = person.id and revoked_at is null;
end $$;

-- The provider's word counts for a day, since it does not say when someone leaves the company.
create function private.company_addresses()
returns table (user_id uuid, email_hash text, domain text, is_fresh boolean)
language sql stable set search_path = '' as $$
  select user_id, private.hash_secret(email), substring(email from '@([^@]+)$'), updated_at > now() - interval '1 day'
  from auth.identities
  where (provider in ('custom:company', 'azure', 'keycloak') or provider like 'sso:%')
    and identity_data ->> 'email_verified' = 'true' and email is not null
$$;

create function private.spend_addresses(workspace uuid, person uuid)
returns void language sql set search_path = '' as $$
  insert into private.spent_addresses (workspace_id, email_hash)
  select workspace, email_hash from private.company_addresses() where user_id = person
  on conflict do nothing
$$;

create function private.workspaces_open_to_caller() returns setof uuid
language sql stable set search_path = '' as $$
  select distinct workspaces.id
  from private.company_addresses() as address
  join private.profiles on profiles.id = address.user_id
  join private.workspaces on address.domain = any (joining_domains)
  where address.user_id = auth.uid() and is_fresh and not private.has_departed(workspaces.id, '-infinity')
    and (workspaces.id, address.email_hash) not in (
      select workspace_id, email_hash from private.spent_addresses
      union all select workspace_id, email_hash from private.departures
    )
$$;

-- Makes the caller a viewer wherever their address admits them. A member keeps the role that they have.
create function public.join_by_domain() returns void language plpgsql security definer set search_path = '' as $$
declare
  workspace uuid;
begin
  perform private.require_passed_factor();
  for workspace in select private.workspaces_open_to_caller() order by 1 loop
    -- Asked again under the lock, which waits for a removal or a change of domains.
    perform from private.workspaces where id = workspace for no key update;
    continue when workspace not in (select private.workspaces_open_to_caller());
    insert into private.members (workspace_id, user_id, role) values (workspace, auth.uid(), 'viewer')
    on conflict do nothing;
    perform private.spend_addresses(workspace, auth.uid());
  end loop;
end $$;

-- Otherwise anyone who can make a workspace could draw a whole company into it.
create function private.require_own_domain(wanted text) returns void language plpgsql set search_path = '' as $$
begin
  if wanted !~ '^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z0-9-]{2,}$' or length(wanted) > 253 then
    perform private.refuse(422, format('"%s" is not a domain. Give what follows the @, such as example.com.', left(wanted, 100)));
  elsif not exists (select from private.settings where administrator_id = auth.uid())
    and not exists (select from private.company_addresses() where user_id = auth.uid() and domain = wanted)
  then
    perform private.refuse(403, format(
      'Only the administrator, or an owner whose company sign-in has an address at %s, can add it.', wanted
    ));
  end if;
end $$;

create function public.set_joining_domains(workspace uuid, domains text[], mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  wanted constant text[] := array(
    select distinct lower(ltrim(btrim(given), '@')) from unnest(domains) as given where btrim(given) <> '' order by 1
  );
begin
  perform private.require_role(workspace, 'owner');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if cardinality(wanted) > 20 then
    perform private.refuse(422, 'A workspace has at most 20 domains.');
  end if;
  perform private.require_own_domain(added) from private.workspaces, unnest(wanted) as added
  where id = workspace and added <> all (joining_domains);

  update private.workspaces set joining_domains = wanted where id = workspace;
  perform private.tell_access_changed(user_id) from private.company_addresses()
  where domain = any (wanted) and is_fresh
    and user_id not in (select user_id from private.members where workspace_id = workspace);
  return private.announce(workspace, private.entities('workspaces', workspace), mutation);
end $$;

create or replace view public.workspaces with (security_invoker) as
select id, name, time_zone, week_start, created_at, allows_sharing, requires_second_factor, joining_domains
from private.workspaces;

grant execute on function public.join_by_domain to authenticated;
grant execute on function public.set_joining_domains to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
