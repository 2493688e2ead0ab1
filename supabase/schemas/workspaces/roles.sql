-- Who belongs to which workspace, and what that lets them do.

create type private.role as enum ('viewer', 'editor', 'owner');

-- One for each account. An anonymous user has none, and so can never be a member.
create table private.profiles (
  id uuid primary key references auth.users on delete cascade,
  name text not null,
  email text not null
);

create table private.workspaces (
  id uuid primary key default gen_random_uuid(),
  name text not null,
  time_zone text not null default 'UTC',
  week_start integer not null default 1 check (week_start between 1 and 7),
  created_at timestamptz not null default now(),
  allows_sharing boolean not null default true,
  requires_second_factor boolean not null default false,
  joining_domains text[] not null default '{}',
  -- See workspaces/calendar.sql.
  fiscal_year_start integer not null default 1,
  working_days integer[] not null default '{1, 2, 3, 4, 5}',
  holidays date[] not null default '{}',
  locale text
);

create table private.members (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  user_id uuid not null references private.profiles on delete cascade,
  role private.role not null,
  joined_at timestamptz not null default now(),
  unique (user_id, workspace_id)
);
create index members_workspace_id_idx on private.members (workspace_id);

-- None for a session that lacks a second factor which its account or the workspace calls for. Every
-- row policy asks this, so it is one statement, in a language that keeps its plan.
create function private.role_in(workspace uuid)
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
grant execute on function private.role_in to authenticated;

-- An outsider gets the same answer whether or not the thing exists.
create function private.require_role(workspace uuid, needed private.role, thing text default 'workspace')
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

create function private.checked_role(name text)
returns private.role language plpgsql set search_path = '' as $$
begin
  if name is null or name <> all (enum_range(null::private.role)::text[]) then
    perform private.refuse(422, 'The role must be owner, editor or viewer.');
  end if;
  return name;
end $$;

alter table private.workspaces enable row level security;
create policy "Members see their workspace" on private.workspaces
for select to authenticated using (private.role_in(id) is not null);

alter table private.members enable row level security;
create policy "Members see each other" on private.members
for select to authenticated using (private.role_in(workspace_id) is not null);

alter table private.profiles enable row level security;
create policy "People see themselves and their teammates" on private.profiles
for select to authenticated using (
  (id = (select auth.uid()) and not (select private.owes_second_factor()))
  or exists (select from private.members where user_id = profiles.id)
);

create view public.workspaces with (security_invoker) as
select
  id, name, time_zone, week_start, created_at, allows_sharing, requires_second_factor, joining_domains,
  fiscal_year_start, working_days, holidays, locale
from private.workspaces;

create function private.own_name() returns text language sql stable set search_path = ''
return (select name from private.profiles where id = auth.uid());

create view public.members with (security_invoker) as
select members.id, workspace_id, user_id, role::text, name, email, joined_at
from private.members
join private.profiles on profiles.id = members.user_id;

grant select
on private.workspaces, private.members, private.profiles, public.workspaces, public.members
to authenticated;
