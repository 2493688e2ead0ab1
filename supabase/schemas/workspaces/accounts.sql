-- The first account gets a workspace and administers the installation. Later ones see nothing
-- until they are invited.
create function private.claim_installation(account auth.users)
returns void language plpgsql set search_path = '' as $$
begin
  update private.settings set has_first_owner = true, administrator_id = account.id
  where not has_first_owner and lower(coalesce(first_owner_email, account.email)) = lower(account.email);
  if found then
    perform private.add_workspace(account.id, 'My workspace', account.raw_user_meta_data ->> 'time_zone');
  end if;
end $$;

create function private.keep_profile()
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
    perform private.claim_installation(new);
  end if;
  return null;
end $$;

create trigger keep_profile after insert or update on auth.users
for each row execute function private.keep_profile();

-- Lets the app offer a newcomer the sign-up form rather than the one for signing in.
create function public.is_new_installation()
returns boolean language sql stable security definer set search_path = ''
return (select not has_first_owner from private.settings);
grant execute on function public.is_new_installation to anon, authenticated;

create function public.read_account()
returns jsonb language sql stable security definer set search_path = ''
return (
  select jsonb_build_object(
    'is_administrator', coalesce(administrator_id = auth.uid(), false),
    'may_create_workspaces', private.may_create_workspaces(),
    'anyone_creates_workspaces', anyone_creates_workspaces
  )
  from private.settings
);

create function public.allow_workspace_creation(allowed boolean)
returns void language plpgsql security definer set search_path = '' as $$
begin
  update private.settings set anyone_creates_workspaces = allowed where administrator_id = auth.uid();
  if not found then
    perform private.refuse(403, 'Only the administrator can decide who creates workspaces.');
  end if;
  perform private.tell_access_changed(id) from private.profiles
  where not exists (select from private.members where user_id = profiles.id);
end $$;

grant execute on function public.read_account, public.allow_workspace_creation to authenticated;
