-- The first account whose address is confirmed gets a workspace and administers the installation.
-- Later ones see nothing until they are invited.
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
  end if;
  if new.email_confirmed_at is not null
    and (old.email, old.email_confirmed_at) is distinct from (new.email, new.email_confirmed_at)
  then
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

create function public.allow_workspace_creation(allowed boolean)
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
create function public.expire_mailed_links()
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

grant execute on function public.read_account, public.allow_workspace_creation, public.expire_mailed_links
to authenticated;
