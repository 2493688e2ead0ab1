-- Tables and helpers live in `private`, which the API does not expose. `public` is the API:
-- views to read through, under the caller's row-level security, and functions to write with.
create schema private;
grant usage on schema private to authenticated;

-- A function or view is open only to those whom its migration names, whatever a project's defaults.
alter default privileges in schema public revoke all on tables from anon, authenticated, service_role;
alter default privileges revoke execute on functions from public;
alter default privileges in schema public
  revoke execute on functions from anon, authenticated, service_role;

create table private.settings (
  is_only_row boolean primary key default true check (is_only_row),
  -- Renewed when a backup is restored, so that clients ahead of the database start again.
  epoch uuid not null default gen_random_uuid(),
  -- How many messages one stream may broadcast each second.
  message_budget integer not null default 20 check (message_budget >= 4),
  -- How many requests one feed key may make each second, after a burst of twice that.
  feed_rate integer not null default 200 check (feed_rate > 0),
  -- A public deployment names its first owner before anyone signs up.
  first_owner_email text,
  has_first_owner boolean not null default false,
  administrator_id uuid references auth.users on delete set null,
  anyone_creates_workspaces boolean not null default false
);
alter table private.settings enable row level security;
insert into private.settings default values;

-- Ends the request with an HTTP status and a message that is fit to show to a person.
create function private.refuse(status integer, message text, detail jsonb default '{}')
returns void language plpgsql set search_path = '' as $$
begin
  raise exception using errcode = 'PT' || status, message = message, detail = detail::text;
end $$;
grant execute on function private.refuse to authenticated;

create function private.checked_name(name text, of_what text)
returns text language plpgsql set search_path = '' as $$
begin
  if coalesce(btrim(name), '') = '' then
    perform private.refuse(422, format('The %s needs a name.', of_what));
  end if;
  if length(btrim(name)) > 200 then
    perform private.refuse(422, format('The %s''s name is longer than 200 characters.', of_what));
  end if;
  return btrim(name);
end $$;

-- 244 random bits, as hexadecimal.
create function private.new_secret() returns text language sql volatile
return replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '');

create function private.hash_secret(secret text) returns text language sql immutable
return encode(sha256(convert_to(secret, 'utf8')), 'hex');
