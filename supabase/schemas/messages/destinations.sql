-- Where messages go. Each member has an inbox and an email destination, which end with their
-- membership. The others belong to the workspace.
create table private.destinations (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  user_id uuid,
  kind text not null check (kind in ('inbox', 'email', 'slack', 'teams', 'discord', 'webhook', 'wall')),
  name text not null default '',
  -- All that members may know of where it leads: a host, or an email address.
  hint text,
  -- A wall with none is every screen.
  screen_id uuid references private.screens on delete cascade,
  -- Only a runner reads these two.
  url text,
  secret text,
  created_by uuid default auth.uid(),
  created_at timestamptz not null default now(),
  sent_at timestamptz,
  failing_since timestamptz,
  problem text,
  -- Whether the owners have been told that it is failing.
  is_reported boolean not null default false,
  -- It said that it is gone for good, and gets only tests.
  is_disabled boolean not null default false,
  is_testing boolean not null default false,
  foreign key (user_id, workspace_id) references private.members (user_id, workspace_id) on delete cascade
);
create index destinations_workspace_id_idx on private.destinations (workspace_id);
create index destinations_user_id_idx on private.destinations (user_id, workspace_id);
create index destinations_screen_id_idx on private.destinations (screen_id);

alter table private.destinations enable row level security;
create policy "Members see their workspace's destinations" on private.destinations
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.destinations with (security_invoker) as
select id, workspace_id, user_id, kind, name, hint, screen_id, sent_at, failing_since, problem, is_disabled, is_testing
from private.destinations;

grant select (
  id, workspace_id, user_id, kind, name, hint, screen_id, sent_at, failing_since, problem, is_disabled, is_testing
) on private.destinations to authenticated;
grant select on public.destinations to authenticated;

create function private.add_own_destinations()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  added uuid[];
begin
  with own as (
    insert into private.destinations (workspace_id, user_id, kind)
    values (new.workspace_id, new.user_id, 'inbox'), (new.workspace_id, new.user_id, 'email')
    returning id
  )
  select array(table own) into added;
  perform private.announce(new.workspace_id, private.entities('destinations', variadic added));
  return null;
end $$;

create trigger add_own_destinations after insert on private.members
for each row execute function private.add_own_destinations();

-- Tells the workspace of a deleted row of the view that the trigger names, whatever deleted it.
create function private.unlist()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.announce(old.workspace_id, private.entities(tg_argv[0], old.id));
  return null;
end $$;

create trigger unlist after delete on private.destinations
for each row execute function private.unlist('destinations');

-- Null for anything that is not a web address with a host.
create function private.host_of(url text) returns text language sql immutable set search_path = ''
return substring(url from '(?i)^https?://(?:[^/?#\s]*@)?((?:[^/?#@:\s]+|\[[0-9a-f:.]+\])(?::\d+)?)(?:[/?#]\S*)?$');

create function private.patched_destination(destination private.destinations, patch jsonb)
returns private.destinations language plpgsql set search_path = '' as $$
begin
  destination.name := private.checked_name(coalesce(patch ->> 'name', destination.name), 'destination');
  case destination.kind
    when 'slack', 'teams', 'discord', 'webhook' then
      destination.url := coalesce(btrim(patch ->> 'url'), destination.url);
      destination.hint := private.host_of(destination.url);
      if destination.hint is null or length(destination.url) > 2000 then
        perform private.refuse(422, 'The address must start with https:// or http://, and have no spaces.');
      end if;
    when 'email' then
      destination.hint := coalesce(btrim(patch ->> 'address'), destination.hint, '');
      if destination.hint !~ '^[^\s@,;<>"]+@[^\s@,;<>"]+$' or length(destination.hint) > 254 then
        perform private.refuse(422, 'Give one email address, such as team@example.com.');
      end if;
    when 'wall' then
      if patch ? 'screen' then
        select id into destination.screen_id from private.screens
        where workspace_id = destination.workspace_id and id::text = lower(patch ->> 'screen');
        if not found and patch ->> 'screen' is not null then
          perform private.refuse(409, 'That screen is no longer paired.');
        end if;
      end if;
    else
      perform private.refuse(422, 'A destination''s kind is email, slack, teams, discord, webhook or wall.');
  end case;
  return destination;
end $$;

-- With an id, changes the fields that are given. Answers {id}, and for a webhook whose address is
-- new the `secret` that signs its messages, which cannot be read again.
create function public.save_destination(workspace uuid, destination jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  before private.destinations;
  saved private.destinations;
  new_secret text;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation, kept_for => '10 minutes') then
    return private.first_answer(mutation);
  end if;
  if destination ->> 'id' is not null then
    select * into before from private.destinations
    where workspace_id = workspace and id::text = lower(destination ->> 'id') and user_id is null for no key update;
    if not found then
      perform private.refuse(409, 'That destination has been deleted.');
    end if;
  elsif (select count(*) from private.destinations where workspace_id = workspace and user_id is null) >= 100 then
    perform private.refuse(413, 'A workspace can have at most 100 destinations.');
  else
    before.id := gen_random_uuid();
    before.workspace_id := workspace;
    before.kind := destination ->> 'kind';
  end if;

  saved := private.patched_destination(before, destination);
  if saved.kind = 'webhook' and saved.url is distinct from before.url then
    new_secret := 'whsec_' || encode(decode(private.new_secret(), 'hex'), 'base64');
  end if;
  insert into private.destinations as kept (id, workspace_id, kind, name, hint, screen_id, url, secret)
  values (saved.id, workspace, saved.kind, saved.name, saved.hint, saved.screen_id, saved.url, new_secret)
  on conflict (id) do update set
    name = excluded.name, hint = excluded.hint, screen_id = excluded.screen_id, url = excluded.url,
    secret = coalesce(excluded.secret, kept.secret);
  if (saved.url, saved.hint) is distinct from (before.url, before.hint) then
    perform private.forgive(saved.id);
  end if;
  return private.announce(
    workspace, private.entities('destinations', saved.id), mutation,
    jsonb_strip_nulls(jsonb_build_object('id', saved.id, 'secret', new_secret))
  );
end $$;

-- Safe to repeat.
create function public.delete_destination(workspace uuid, destination uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'editor');
  delete from private.destinations where id = destination and workspace_id = workspace and user_id is null;
  return jsonb_build_object('id', destination);
end $$;

-- Anyone may test their own, and an editor the workspace's. The destination's row tells how it went.
create function public.test_destination(destination uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.destinations;
begin
  select * into target from private.destinations where id = destination and coalesce(user_id = auth.uid(), true);
  perform private.require_role(
    target.workspace_id, case when target.user_id is null then 'editor' else 'viewer' end::private.role, 'destination'
  );
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if target.kind not in ('inbox', 'wall') then
    perform private.require_runner('Messages');
  end if;

  delete from private.outgoing_messages where destination_id = destination and is_test;
  perform private.post(target.workspace_id, array[destination], jsonb_build_object(
    'type', 'test', 'title', 'A test from Tallywall', 'path', '/settings/alerts', 'data', '{}'::jsonb,
    'lines', array[format('%s sent it from the workspace “%s”.', profiles.name, workspaces.name)]
  ))
  from private.profiles, private.workspaces where profiles.id = auth.uid() and workspaces.id = target.workspace_id;
  return private.announce(
    target.workspace_id, private.entities('destinations', destination), mutation, jsonb_build_object('id', destination)
  );
end $$;

grant execute on function public.save_destination, public.delete_destination, public.test_destination to authenticated;

-- The ids in `given`, each once. Those in `before` may have been deleted since, and are left out.
create function private.checked_destinations(workspace uuid, given jsonb, before uuid[])
returns uuid[] language plpgsql set search_path = '' as $$
begin
  if jsonb_typeof(given) <> 'array' then
    perform private.refuse(422, 'The destinations must be a list of ids.');
  end if;
  perform private.refuse(409, 'One of the destinations was deleted, or is not in this workspace.')
  from jsonb_array_elements_text(given) as named
  where not coalesce(lower(named) = any (before::text[]), false)
    and not exists (select from private.destinations where workspace_id = workspace and id::text = lower(named));
  return array(
    select id from private.destinations
    where workspace_id = workspace and id::text in (select lower(jsonb_array_elements_text(given))) order by id
  );
end $$;
