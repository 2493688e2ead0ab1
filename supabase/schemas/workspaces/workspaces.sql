-- Zones that both PostgreSQL and browsers know.
create function private.is_time_zone(zone text) returns boolean language sql stable set search_path = ''
return zone = 'UTC' or (
  zone ~ '^[A-Z][A-Za-z]+/' and exists (select from pg_catalog.pg_timezone_names where name = zone)
);

create function private.add_workspace(owner uuid, name text, time_zone text)
returns uuid language plpgsql set search_path = '' as $$
declare
  workspace uuid := gen_random_uuid();
begin
  insert into private.workspaces (id, name, time_zone) values (
    workspace,
    private.checked_name(name, 'workspace'),
    case when private.is_time_zone(time_zone) then time_zone else 'UTC' end
  );
  insert into private.streams (id, workspace_id) values (workspace, workspace);
  insert into private.members (workspace_id, user_id, role) values (workspace, owner, 'owner');
  return workspace;
end $$;

create function private.may_create_workspaces() returns boolean language sql stable set search_path = ''
return exists (
  select from private.settings, private.profiles
  where profiles.id = auth.uid() and (anyone_creates_workspaces or administrator_id = profiles.id)
);

create function public.create_workspace(name text, time_zone text default 'UTC', mutation uuid default null)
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

-- Changes only the settings that are given.
create function public.update_workspace(
  workspace uuid,
  name text default null,
  time_zone text default null,
  week_start integer default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'owner');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if time_zone is not null and not private.is_time_zone(time_zone) then
    perform private.refuse(422, format('"%s" is not a time zone. Use a name like Europe/Berlin.', time_zone));
  end if;
  if week_start not between 1 and 7 then
    perform private.refuse(422, 'The week starts on a day from 1 (Monday) to 7 (Sunday).');
  end if;

  update private.workspaces as kept set
    name = private.checked_name(coalesce(update_workspace.name, kept.name), 'workspace'),
    time_zone = coalesce(update_workspace.time_zone, kept.time_zone),
    week_start = coalesce(update_workspace.week_start, kept.week_start)
  where id = workspace;
  return private.announce(workspace, private.entities('workspaces', workspace), mutation);
end $$;

create function private.drop_workspace(workspace uuid)
returns void language plpgsql set search_path = '' as $$
begin
  -- In the order that writers lock, so that a busy feed cannot deadlock with this.
  perform from private.workspaces where id = workspace for no key update;
  perform from private.datasets where workspace_id = workspace order by id for no key update;
  perform from private.boards where workspace_id = workspace order by id for no key update;
  perform from private.screens where workspace_id = workspace order by id for no key update;
  -- Streams go first, so that nothing is announced about the parts of a workspace that is going.
  delete from private.streams where workspace_id = workspace;
  delete from private.workspaces where id = workspace;
end $$;

create function public.delete_workspace(workspace uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.require_role(workspace, 'owner');
  perform private.drop_workspace(workspace);
  return private.answer(mutation, '{}');
end $$;

grant execute on function public.create_workspace, public.update_workspace, public.delete_workspace
to authenticated;
