-- What a Supabase project has before its first migration, beyond Lite's auth and storage tables.
-- Runs at every start. As on hosted projects, nothing in `public` is granted by default.

do $$
declare
  api_role text;
begin
  foreach api_role in array array['anon', 'authenticated', 'service_role'] loop
    begin
      if to_regrole(api_role) is null then
        execute format(
          'create role %I nologin noinherit %s',
          api_role,
          case when api_role = 'service_role' then 'bypassrls' end
        );
      end if;
    exception when unique_violation or duplicate_object then
      -- Roles belong to the cluster, and a server on another of its databases has just made this one.
      -- Reading the catalog makes it known to this transaction.
      perform from pg_roles;
    end;
    if not pg_has_role(api_role, 'member') then
      execute format('grant %I to current_user', api_role);
    end if;
  end loop;
end $$;

create schema if not exists public;
create schema if not exists extensions;
create schema if not exists realtime;
create extension if not exists pgcrypto with schema extensions;

grant usage on schema public, extensions, auth, storage, realtime
  to anon, authenticated, service_role;
grant select, insert, update, delete on storage.objects, storage.buckets
  to anon, authenticated, service_role;

create schema if not exists supabase_migrations;
create table if not exists supabase_migrations.schema_migrations (
  version text primary key,
  statements text[],
  name text
);

-- Auth

create or replace function auth.jwt() returns jsonb language sql stable
return nullif(current_setting('request.jwt.claims', true), '')::jsonb;

create or replace function auth.uid() returns uuid language sql stable
return (auth.jwt() ->> 'sub')::uuid;

create or replace function auth.role() returns text language sql stable
return auth.jwt() ->> 'role';

create or replace function auth.email() returns text language sql stable
return auth.jwt() ->> 'email';

create table if not exists auth.mfa_factors (
  id uuid primary key default gen_random_uuid(),
  user_id uuid not null references auth.users on delete cascade,
  friendly_name text not null,
  factor_type text not null default 'totp',
  status text not null default 'unverified',
  secret text not null,
  -- Ours alone: the 30-second period of the last code that was accepted.
  last_period integer not null default 0,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now()
);
create index if not exists mfa_factors_user_id_idx on auth.mfa_factors (user_id);

create table if not exists auth.mfa_challenges (
  id uuid primary key default gen_random_uuid(),
  factor_id uuid not null references auth.mfa_factors on delete cascade,
  created_at timestamptz not null default now()
);

-- Ours alone: an identity on its way to being linked, and what its provider has said so far.
create table if not exists auth.pending_links (
  id uuid primary key,
  session_id uuid not null references auth.sessions on delete cascade,
  claims jsonb,
  created_at timestamptz not null default now()
);

-- Realtime

-- Unlogged, because delivery is never guaranteed and a crash may as well empty the table.
create unlogged table if not exists realtime.messages (
  id uuid primary key default gen_random_uuid(),
  topic text not null,
  extension text not null,
  event text,
  payload jsonb,
  private boolean default false,
  inserted_at timestamp not null default now(),
  updated_at timestamp not null default now()
);

alter table realtime.messages enable row level security;
grant select, insert, update on realtime.messages to anon, authenticated, service_role;

create or replace function realtime.topic() returns text language sql stable
return nullif(current_setting('realtime.topic', true), '');

-- Runs with its caller's rights and only warns when it fails, as hosted's does.
create or replace function realtime.send(
  payload jsonb, event text, topic text, private boolean default true
) returns void language plpgsql set search_path = '' as $$
declare
  message_id uuid := gen_random_uuid();
begin
  perform set_config('realtime.topic', topic, true);
  insert into realtime.messages (id, topic, extension, event, payload, private)
  values (
    message_id, topic, 'broadcast', event, jsonb_build_object('id', message_id) || payload, private
  );
  -- A notice holds only 8,000 bytes, so the gateway fetches the message by its id.
  perform pg_notify('realtime_messages', message_id::text);
exception when others then
  raise warning 'ErrorSendingBroadcastMessage: %', sqlerrm;
end $$;

-- Asks the policies on realtime.messages whether the current claims may read or write an
-- extension of a topic, by trying it on a row that is then rolled back.
create or replace function realtime.probe(channel text, kind text, writing boolean)
returns boolean language plpgsql set search_path = '' as $$
declare
  probe_id uuid := gen_random_uuid();
  allowed boolean := false;
begin
  begin
    perform set_config('realtime.topic', channel, true);
    if writing then
      perform set_config('role', auth.role(), true);
    end if;
    insert into realtime.messages (id, topic, extension) values (probe_id, channel, kind);
    perform set_config('role', auth.role(), true);
    allowed := writing or exists (select from realtime.messages where id = probe_id);
    raise sqlstate 'UNDO0';
  exception when sqlstate 'UNDO0' or insufficient_privilege then
    return allowed;
  end;
end $$;

-- Stated, because a migration may have changed the default for new functions.
grant execute on all functions in schema auth, storage, realtime to public;
revoke execute on function realtime.probe from public;
